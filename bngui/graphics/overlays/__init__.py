"""Text that is painted over the network."""
