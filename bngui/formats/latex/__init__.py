"""LaTeX output: escaped text, sanitized math, CPTs and factorizations."""
