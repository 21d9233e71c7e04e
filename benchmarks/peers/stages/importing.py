"""From the first byte of the upload until the documents can be labelled. Later stages use these projects."""

from collections.abc import Sequence

from annotator.text import Document
from benchmarks.peers.stages.checks import check_stored
from benchmarks.peers.tools.forelabel import Forelabel
from benchmarks.peers.tools.tool import Project, Tool
from benchmarks.support import workloads
from benchmarks.support.figures import seconds_of


def measure(tool: Tool) -> dict[str, float]:
    # First, and not reported: it waits for the tool's worker to start and to load its code.
    documents = {"W3": [workloads.long_text()], "W1": list(workloads.queries()), "W2": list(workloads.abstracts())}
    figures = {}
    for name in documents:
        project = tool.projects[name] = tool.create(f"Workload {name}")
        figures[f"import {name}"] = seconds_to_load(tool, project, documents[name])
        tool.give_to_lead(project)
    linked = list(workloads.linked_abstracts())
    project = tool.projects["W4"] = tool.create("Workload W4", workloads.LINKED_SCHEME)
    figures["import W4"] = seconds_to_load(tool, project, linked)
    check_stored(tool, project, linked)
    tool.give_to_lead(project)
    plain = [query.replace(spans=()) for query in workloads.pubmed_queries()]
    project = tool.create_from_preset("pubmed-queries") if isinstance(tool, Forelabel) else tool.create("Plain")
    return figures | {"import with preset": seconds_to_load(tool, project, plain)}


def seconds_to_load(tool: Tool, project: Project, documents: Sequence[Document]) -> float:
    seconds = seconds_of(tool.load, project, tool.file_of(project, documents))
    stored = tool.pre_annotated(project) if isinstance(tool, Forelabel) else tool.listed(project)
    if stored != len(documents):
        raise RuntimeError(f"{tool.TITLE} has {stored} of {len(documents)} documents ready.")
    return seconds
