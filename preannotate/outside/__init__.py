"""Outside models in a project: their settings, their keys, and the jobs that ask them."""
