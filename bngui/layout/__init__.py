"""Geometry and automatic layout of diagrams. Does not import Qt."""
