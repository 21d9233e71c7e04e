"""From a file, a folder or a zip to checked documents, whatever their format."""
