"""From documents to a file, a folder or a zip, whatever the format."""
