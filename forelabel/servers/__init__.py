"""The processes that keep running: the web server and the job workers."""
