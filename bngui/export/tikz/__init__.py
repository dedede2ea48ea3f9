"""Figures as TikZ source."""
