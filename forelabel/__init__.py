"""The Django project, on top of the four apps: settings, addresses, servers, the command line and the demo."""

import os

# Our matrices are small. With a thread for each core, numpy spends far longer waiting for them than computing.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
