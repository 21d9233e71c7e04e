"""What a lead can do to a project's sources, and the jobs that make its suggestions."""
