"""From the request until the last byte of a file of finished work."""

import time

from benchmarks.peers.tools.tool import Tool
from benchmarks.support import workloads

SETTLING_SECONDS = 3  # for what a tool does in the background after an import


def measure(tool: Tool) -> dict[str, float]:
    documents, project = list(workloads.queries()), tool.create("Finished")
    tool.load(project, tool.file_of(documents, finished=True), finished=True)
    time.sleep(SETTLING_SECONDS)
    started = time.perf_counter()
    file = tool.export(project)
    seconds = time.perf_counter() - started
    if sum(len(document.spans) for document in tool.exported(file)) != sum(len(one.spans) for one in documents):
        raise RuntimeError(f"{tool.TITLE}'s export lacks spans.")
    return {"export W1": seconds}
