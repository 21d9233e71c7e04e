"""Stores gold by rule, and makes it again when the work that it came from changes."""
