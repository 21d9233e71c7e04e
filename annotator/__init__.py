"""The bottom app: documents, labels, people, their labelling, and the job queue."""
