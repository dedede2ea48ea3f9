"""The composition root: the only package that knows the whole window."""
