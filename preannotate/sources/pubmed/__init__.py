"""What the built-in sources for PubMed queries share."""
