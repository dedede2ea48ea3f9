"""Parsers and conventions that several formats share."""
