"""Posteriors from a network and evidence."""
