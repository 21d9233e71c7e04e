"""A page of a search's lines, and the counts that stand above them. Both stop in time, and say if they did."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from random import Random
from time import thread_time
from typing import NamedTuple

from annotator.text.concepts import canonical
from curation.concordance.lines import Line
from curation.concordance.search import Search

PAGE_SECONDS, COUNT_SECONDS = 2, 10  # of computing
SAMPLE = 200  # documents that are counted for a first page, however many there are


class Cursor(NamedTuple):
    """Where a page begins: a document's id, and how many of its lines earlier pages had."""

    document: int = 0
    line: int = 0

    def __str__(self) -> str:
        return f"{self.document}.{self.line}"


@dataclass
class Counts:
    """Lines by how they are labelled. They are of the documents that were read: show them `scaled`."""

    candidates: int
    read: int = 0  # of the candidates
    documents: int = 0
    lines: int = 0
    labels: Counter[tuple[str, str]] = field(default_factory=Counter)  # by label id and fit
    concepts: Counter[str] = field(default_factory=Counter)
    attributes: Counter[tuple[str, str]] = field(default_factory=Counter)
    wordings: Counter[str] = field(default_factory=Counter)

    @property
    def exact(self) -> bool:
        return self.read == self.candidates

    def scaled(self, count: int) -> int:
        """An estimate has two digits, so that it does not look exact."""
        return count if self.exact else int(float(f"{count * self.candidates / self.read:.2g}"))

    def add(self, lines: list[Line]) -> None:
        """One document's."""
        self.read, self.documents, self.lines = self.read + 1, self.documents + bool(lines), self.lines + len(lines)
        for line in lines:
            self.labels[line.span.label if line.span else "", line.fit] += 1
            self.wordings[line.wording] += 1
            if line.span:
                self.concepts[line.span.concept and canonical(line.span.concept)] += 1
                for value in line.span.attributes.items():
                    self.attributes[value] += 1


class Page(NamedTuple):
    lines: list[Line]
    next: Cursor | None
    counts: Counts
    unread: int = 0  # candidates that there was no time for, though the page is not full

    @property
    def total(self) -> int:
        """Of lines. A sample may have missed even those on the page."""
        return max(self.counts.scaled(self.counts.lines), len(self.lines))


def page_of_lines(search: Search, cursor: Cursor, size: int, exact: bool = False) -> Page:
    ids, until = search.candidates, thread_time() + PAGE_SECONDS
    first = bisect_left(ids, cursor.document)
    lines: list[Line] = []
    following, unread, seen = None, 0, {}
    for at, (pk, own) in enumerate(search.lines_in(ids[first:]), first + 1):
        seen[pk] = own
        skipped, room = cursor.line if pk == cursor.document else 0, size - len(lines)
        lines += own[skipped : skipped + room]
        if len(own) > skipped + room:
            following = Cursor(pk, skipped + room)
            break
        if at < len(ids) and thread_time() > until:
            following, unread = Cursor(ids[at]), len(ids) - at
            break
    return Page(lines, following, count(search, exact, seen), unread)


def count(search: Search, exact: bool = False, seen: dict[int, list[Line]] | None = None) -> Counts:
    """Of a random sample of the candidates, or of all. If time runs out, those that were read are such a sample."""
    ids, seen = search.candidates, seen or {}
    counts = Counts(len(ids))
    few_are_left = len(ids) - len(seen) <= SAMPLE
    chosen: Iterable[int] = Random(0).sample(ids, len(ids) if exact or few_are_left else SAMPLE)
    if few_are_left:
        for own in seen.values():
            counts.add(own)
        chosen = (pk for pk in chosen if pk not in seen)
    until = thread_time() + (COUNT_SECONDS if exact else PAGE_SECONDS)
    for _, own in search.lines_in(list(chosen)):
        counts.add(own)
        if thread_time() > until:
            break
    return counts
