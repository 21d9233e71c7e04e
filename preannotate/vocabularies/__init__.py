"""Vocabularies of concepts: those that are shipped, and an index for searching any. See docs/concepts.md."""
