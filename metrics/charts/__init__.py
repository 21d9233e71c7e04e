"""Charts: `kinds` says what one shows, `drawing` draws it, and `process` keeps that out of the web server."""
