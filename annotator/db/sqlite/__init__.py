"""The embedded database: Django's SQLite backend, with writers that take turns and share commits."""
