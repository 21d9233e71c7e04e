"""From the request until the last byte of a file of finished work."""

import time
from statistics import median

from benchmarks.peers.tools.tool import Project, Tool
from benchmarks.support import workloads

SETTLING_SECONDS = 3  # for what a tool does in the background after an import
RUNS = 3


def measure(tool: Tool) -> dict[str, float]:
    documents, project = list(workloads.queries()), tool.create("Finished")
    tool.load(project, tool.file_of(documents, finished=True), finished=True)
    time.sleep(SETTLING_SECONDS)
    spans = sum(len(document.spans) for document in documents)
    return {"export W1": median(_seconds_to_export(tool, project, spans) for _ in range(RUNS))}


def _seconds_to_export(tool: Tool, project: Project, spans: int) -> float:
    started = time.perf_counter()
    file = tool.export(project)
    seconds = time.perf_counter() - started
    if sum(len(document.spans) for document in tool.exported(file)) != spans:
        raise RuntimeError(f"{tool.TITLE}'s export lacks spans.")
    return seconds
