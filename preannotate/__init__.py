"""Suggestions: their sources, the pipeline that runs those, the learner, and a project's settings for them all."""
