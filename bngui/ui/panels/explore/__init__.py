"""The Explore tab and its tools."""
