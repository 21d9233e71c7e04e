"""Runs the two studies of docs/studies.md from an empty installation, with simulated annotators."""
