"""Spreadsheet cells and other delimited text."""
