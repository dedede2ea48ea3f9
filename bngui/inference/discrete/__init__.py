"""Exact inference for discrete nodes, by a tree of tensor contractions."""
