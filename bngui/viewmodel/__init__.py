"""Plain values that describe what is displayed and highlighted. Does not import Qt."""
