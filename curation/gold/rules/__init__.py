"""From several annotators' spans to a gold standard, as pure code. Begin with `deciding`."""
