"""One subpackage for each side tab."""
