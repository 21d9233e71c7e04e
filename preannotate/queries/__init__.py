"""What only reads: for pages, the API and the actions alike."""
