"""Algorithms that need the DAG only."""
