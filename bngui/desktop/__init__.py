"""Operating-system integration."""
