"""The requests of the labelling page and of the list of documents, one after another. Medians."""

from statistics import median

from benchmarks.peers.tools.tool import Project, Tool
from benchmarks.support import workloads
from benchmarks.support.figures import seconds_of

DOCUMENTS, SEARCHES = 50, 25


def measure(tool: Tool) -> dict[str, float]:
    project = tool.projects["W1"]
    words = search_words(tool, project)
    figures = {
        "list": median(seconds_of(tool.listed, project) for _ in words),
        "search": median(seconds_of(tool.listed, project, word) for word in words),
    }
    for name in ("W1", "W2"):
        steps = tool.work(tool.lead, tool.projects[name], range(500, 500 + DOCUMENTS))
        figures[f"next and submit {name}"] = median(seconds_of(next, steps) for _ in range(DOCUMENTS))
    return figures


def search_words(tool: Tool, project: Project) -> list[str]:
    words = [query.text.split()[0] for query in workloads.queries(SEARCHES)]
    if not 0 < tool.listed(project, words[0]) < tool.listed(project):
        raise RuntimeError(f"{tool.TITLE}'s search does not search.")
    return words
