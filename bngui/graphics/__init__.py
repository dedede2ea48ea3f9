"""Painting with QPainter, on any device and any thread."""
