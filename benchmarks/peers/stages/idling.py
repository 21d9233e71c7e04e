"""The memory of the web server and the worker, before they have had anything to do."""

import time

from benchmarks.peers.tools.tool import Tool

SETTLING_SECONDS = 8
MEMORY = {"memory": "Rss", "memory, shared once": "Pss"}


def measure(tool: Tool) -> dict[str, float]:
    time.sleep(SETTLING_SECONDS)
    return {key: sum(server.megabytes(kind) for server in tool.servers) for key, kind in MEMORY.items()}
