"""How many documents a browser holds around the open one, in a list of short texts and when reading long ones."""

# Holding a document freezes its suggestions, which the learner might yet improve: so no more than is needed.
PREFETCHED = {"list": {"ahead": 6, "behind": 3}, "reading": {"ahead": 3, "behind": 1}}
