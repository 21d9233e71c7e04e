"""From the command to the first page, on an empty folder and again."""

import time

from benchmarks.peers.tools.tool import Tool


def measure(tool: Tool) -> dict[str, float]:
    return {"first start": _seconds_to_serve(tool), "restart": _seconds_to_serve(tool)}


def _seconds_to_serve(tool: Tool) -> float:
    started = time.perf_counter()
    with tool.serving():
        return time.perf_counter() - started
