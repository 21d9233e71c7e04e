"""Functions that change something. Each owns its transaction; what only reads is in `queries`."""
