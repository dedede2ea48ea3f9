"""Computations built on inference."""
