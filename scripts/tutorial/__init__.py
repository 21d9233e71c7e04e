"""Follows docs/tutorial.md in Chromium, and takes its pictures and those of the README."""
