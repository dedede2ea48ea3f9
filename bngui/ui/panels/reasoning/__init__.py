"""The Reasoning tab."""
