"""From the command to the first page, on an empty folder and again; then the memory of the idle tool."""

import time

from benchmarks.peers.tools.tool import Tool

SETTLING_SECONDS = 8
MEMORY = {"memory": "Rss", "memory, shared once": "Pss"}


def measure(tool: Tool) -> dict[str, float]:
    started = time.perf_counter()
    with tool.serving():
        first = time.perf_counter() - started
    started = time.perf_counter()
    with tool.serving() as servers:
        again = time.perf_counter() - started
        time.sleep(SETTLING_SECONDS)
        memory = {key: sum(one.megabytes(measure) for one in servers) for key, measure in MEMORY.items()}
    return {"first start": first, "restart": again, **memory}
