import os

# Our matrices are small. With a thread for each core, numpy spends far longer waiting for them than computing.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
