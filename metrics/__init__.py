"""The action log, and what is computed from it: stored `counts`, the `measures` over them, and the `figures` shown."""
