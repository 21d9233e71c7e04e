"""The REST API. Each view parses a request, calls an action or a query, and answers; `urls.py` lists them."""
