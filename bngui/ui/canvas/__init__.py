"""The view and its interactions."""
