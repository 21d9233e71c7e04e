"""The search of `one_client` in ten times as many queries, and the search that each tool's own page offers. Medians."""

from statistics import median

from benchmarks.peers.stages.importing import seconds_to_load
from benchmarks.peers.stages.one_client import search_words
from benchmarks.peers.tools.forelabel import Forelabel
from benchmarks.peers.tools.tool import Tool
from benchmarks.support import workloads
from benchmarks.support.figures import seconds_of

QUERIES = 100_000


def measure(tool: Tool) -> dict[str, float]:
    project = tool.create("Many queries")
    seconds_to_load(tool, project, [query.replace(spans=()) for query in workloads.queries(QUERIES)])
    words = search_words(tool, project)
    anywhere = median(seconds_of(tool.listed, project, word) for word in words)
    if not isinstance(tool, Forelabel):
        return {"large search": anywhere, "large search, own page": anywhere}
    indexing = seconds_of(tool.index, project)
    if not all(0 < tool.with_word(project, word) <= tool.listed(project, word) for word in words):
        raise RuntimeError("Forelabel's two searches disagree.")
    by_words = median(seconds_of(tool.with_word, project, word) for word in words)
    return {"large search": anywhere, "large search, own page": by_words, "large search, index": indexing}
