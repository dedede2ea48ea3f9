"""Undoable user commands."""
