"""Edits, as pure functions from a document state to a new one."""
