"""Conversion between text and document states."""
