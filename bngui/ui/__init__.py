"""The editor window."""
