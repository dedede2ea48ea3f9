"""Fonts, formulas and paragraphs."""
