"""What lies between the models and the two databases: the SQLite backend, fields, and quick reads and writes."""
