"""Figures, slides and worksheets as files, with no window."""
