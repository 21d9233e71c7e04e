"""Ranks the concepts that a span may mention. See docs/concepts.md."""
