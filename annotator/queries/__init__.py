"""Functions that only read. Whatever changes something is in `actions`."""
