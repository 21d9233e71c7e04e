"""Every page, API route and command, on projects of several sizes."""
