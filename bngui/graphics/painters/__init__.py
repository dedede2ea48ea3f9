"""Painters of nodes, arcs and monitors."""
