"""From the command to the first page, on an empty folder and again; then the memory of the idle tool."""

import time

from benchmarks.peers.tools.tool import Tool
from benchmarks.support.processes import megabytes_held

SETTLING_SECONDS = 8


def measure(tool: Tool) -> dict[str, float]:
    started = time.perf_counter()
    with tool.serving():
        first = time.perf_counter() - started
    started = time.perf_counter()
    with tool.serving() as servers:
        again = time.perf_counter() - started
        time.sleep(SETTLING_SECONDS)
        memory = {"memory": megabytes_held(servers), "memory, shared once": megabytes_held(servers, "Pss")}
    return {"first start": first, "restart": again, **memory}
