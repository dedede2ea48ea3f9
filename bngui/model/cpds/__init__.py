"""Conditional probability distributions: the `Cpd` interface and one module for each type."""
