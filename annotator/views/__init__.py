"""The pages. Each view reads a form, calls an action or a query, and draws a template; `urls.py` lists them."""
