"""Exact inference for linear-Gaussian nodes, by sparse least squares."""
