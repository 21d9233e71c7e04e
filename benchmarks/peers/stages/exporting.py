"""From the request until the last byte of a file of finished work."""

import time
from statistics import median

from annotator.text import Document, Scheme
from benchmarks.peers.stages.checks import check_same
from benchmarks.peers.tools.tool import Project, Tool
from benchmarks.support import workloads

SETTLING_SECONDS = 3  # for what a tool does in the background after an import
RUNS = 3


def measure(tool: Tool) -> dict[str, float]:
    return {
        "export W1": _median_seconds(tool, "W1", list(workloads.queries()), workloads.SCHEME),
        "export W4": _median_seconds(tool, "W4", list(workloads.linked_abstracts()), workloads.LINKED_SCHEME),
    }


def _median_seconds(tool: Tool, name: str, documents: list[Document], scheme: Scheme) -> float:
    project = tool.create(f"Finished {name}", scheme)
    tool.load(project, tool.file_of(project, documents, finished=True), finished=True)
    time.sleep(SETTLING_SECONDS)
    return median(_seconds_to_export(tool, project, documents) for _ in range(RUNS))


def _seconds_to_export(tool: Tool, project: Project, documents: list[Document]) -> float:
    started = time.perf_counter()
    file = tool.export(project)
    seconds = time.perf_counter() - started
    check_same(documents, tool.exported(file), f"{tool.TITLE}'s export")
    return seconds
