"""The learner on a server: its training examples, jobs and pages. Only `trainer` needs numpy, so import it on use."""
