"""Charts for every room: describe one with `kinds`, and answer with it through `serving`."""
