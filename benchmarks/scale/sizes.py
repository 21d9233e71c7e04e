"""The projects that are timed: what their texts are, and how many people have labelled how many of them."""

from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from annotator.formats.reading.schemes import read_scheme
from annotator.text import Document, Scheme
from annotator.text.annotations import NOTHING
from annotator.text.study import degraded
from benchmarks.support import workloads
from preannotate.presets import load_preset

CARE = 0.85  # the share of annotations that a simulated annotator gets right
FEWEST_TO_LEARN = 100


class Size(NamedTuple):
    preset: str  # if there is none, the labels are those of the demo's medication notes
    texts: Callable[[int], Iterator[Document]]
    imported: int  # documents that come with everyone's finished work
    labelled: int  # further ones, which everyone labels here, edit by edit
    annotators: int

    @property
    def scheme(self) -> Scheme:
        return load_preset(self.preset).scheme if self.preset else Scheme(tuple(read_scheme(workloads.NOTE_LABELS)))

    @property
    def scheme_option(self) -> list[str | Path]:
        return ["--preset", self.preset] if self.preset else ["--scheme", workloads.NOTE_LABELS]

    @property
    def sources_option(self) -> list[str | Path]:
        if self.preset:
            return ["--preset", self.preset]
        return ["--rules", workloads.NOTE_RULES, "--vocabulary", "Condition=mesh-diseases"]

    @property
    def tenth(self) -> int:
        """How many documents the commands that learn are given."""
        return max(FEWEST_TO_LEARN, self.imported // 10)

    def plain(self) -> Iterator[Document]:
        return (document.annotated(NOTHING) for document in self.texts(self.imported))

    def work_of(self, person: int) -> Iterator[Document]:
        scheme = self.scheme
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
    "notes-small": Size("", workloads.medication_notes, 100, 100, 3),
    "notes": Size("", workloads.medication_notes, 1000, 100, 3),
    "notes-x10": Size("", workloads.medication_notes, 10_000, 100, 3),
}
