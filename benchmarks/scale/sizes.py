from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from annotator.text import Document
from annotator.text.study import degraded
from benchmarks.support import workloads
from preannotate.presets import load_preset

CARE = 0.85  # the share of spans that a simulated annotator gets right


class Size(NamedTuple):
    preset: str
    texts: Callable[[int], Iterator[Document]]
    imported: int  # documents that come with everyone's finished work
    labelled: int  # further ones, which everyone labels here, edit by edit
    annotators: int

    def plain(self) -> Iterator[Document]:
        return (document.replace(spans=()) for document in self.texts(self.imported))

    def work_of(self, person: int) -> Iterator[Document]:
        scheme = load_preset(self.preset).scheme
        for document in self.texts(self.imported):
            copy = degraded(document.text, document.annotations, scheme, CARE, f"{document.id}/{person}")
            yield document.annotated(copy, annotator=f"simulated {person}")

    def to_label(self) -> list[Document]:
        return list(islice(self.texts(self.imported + self.labelled), self.imported, None))


SIZES = {
    "small": Size("pubmed-queries", workloads.pubmed_queries, 100, 100, 3),
    "queries": Size("pubmed-queries", workloads.pubmed_queries, 10_000, 1000, 7),
    "queries-x10": Size("pubmed-queries", workloads.pubmed_queries, 100_000, 1000, 7),
    "long": Size("spc-es", workloads.spc_texts, 1000, 100, 3),
    "long-x10": Size("spc-es", workloads.spc_texts, 10_000, 100, 3),
}
