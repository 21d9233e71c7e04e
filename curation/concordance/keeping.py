"""Makes a batch or a file of a search's lines."""

import csv
import io
from collections.abc import Iterator
from functools import partial
from time import thread_time
from typing import BinaryIO

from django.http import FileResponse

from annotator import downloads
from annotator.actions.regrouping import MOST_DOCUMENTS, Regrouped, gather
from annotator.errors import InputError
from annotator.formats.tables.rows import as_text_cell
from annotator.history.entries.documents import FileDownloaded
from annotator.models import Project, User
from annotator.queries.people import usernames
from curation.concordance.lines import Line
from curation.concordance.query import Query
from curation.concordance.results import COUNT_SECONDS
from curation.concordance.search import Search
from curation.concordance.showing import sides_of
from curation.concordance.ticks import Ticks

COLUMNS = (
    "document",
    "start",
    "end",
    "before",
    "hit",
    "after",
    "fit",
    "span",
    "label",
    "concept",
    "values",
    "layer",
    "people",
)


def make_batch(project: Project, user: User, *, query: Query, ticks: Ticks) -> Regrouped:
    """Moves the documents of these lines into a new batch, as far as nobody has been given theirs."""
    documents = []
    for pk, _ in _in_time(Search(project, user, query), ticks):
        documents.append(pk)
        if len(documents) > MOST_DOCUMENTS:
            break
    return gather(project, documents)


def download(project: Project, user: User, *, query: Query) -> FileResponse:
    name = f"{project.slug}-lines.csv"
    return downloads.written(project, name, partial(_write_csv, Search(project, user, query)), FileDownloaded(name))


def _write_csv(search: Search, out: BinaryIO) -> None:
    labels, people = search.project.scheme.by_reference, usernames(search.project)
    text = io.TextIOWrapper(out, "utf-8-sig", newline="")
    writer = csv.writer(text)
    writer.writerow(COLUMNS)
    for line in (line for _, lines in _in_time(search, Ticks()) for line in lines):
        cells = [
            *sides_of(line),
            line.fit,
            "",
            "",
            "",
            "",
            line.layer or "",
            "; ".join(people.get(one, "") for one in line.people),
        ]
        if span := line.span:
            values = "; ".join(f"{name}={value}" for name, value in span.attributes.items())
            cells[4:8] = line.words, labels[span.label].name, span.concept, values
        writer.writerow([as_text_cell(line.document.name), line.start, line.end, *map(as_text_cell, cells)])
    text.detach()


def _in_time(search: Search, ticks: Ticks) -> Iterator[tuple[int, list[Line]]]:
    until = thread_time() + COUNT_SECONDS

    def check(done: int, total: int) -> None:
        if thread_time() > until:
            raise InputError(f"Going through {total:,} documents takes too long. Narrow the search down.", field="q")

    return ticks.lines(search, check)
