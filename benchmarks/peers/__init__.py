"""Forelabel beside Label Studio and doccano: one file a tool, and one a stage."""
