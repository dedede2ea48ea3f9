"""One module for each exchange format, with `read_network` and usually `write_network`."""
