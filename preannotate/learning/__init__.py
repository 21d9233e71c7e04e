"""The learner and outside models on a server. Only `student` and what imports it need numpy."""
