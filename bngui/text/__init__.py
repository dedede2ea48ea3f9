"""Format results as user-facing text, without Qt."""
