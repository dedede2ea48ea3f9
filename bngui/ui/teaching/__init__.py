"""Lessons, presentation mode, practice."""
