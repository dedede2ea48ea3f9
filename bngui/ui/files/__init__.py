"""Open, save, autosave, export."""
