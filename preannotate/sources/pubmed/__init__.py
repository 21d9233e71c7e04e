"""The sources for PubMed queries that are code, not data."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from annotator.text import Document, Scheme, Span
from preannotate.sources import NORMAL
from preannotate.sources.dictionary import Dictionary
from preannotate.sources.pubmed import abbreviations, authors, citations, journals, tags, titles
from preannotate.sources.pubmed.syntax import JOURNAL

Finder = Callable[[str], Iterable[Span]]  # its spans carry the names of labels
VERSION = "2"  # raise it when a finder's results change


class BuiltIn(NamedTuple):
    name: str
    description: str
    priority: int
    find: Finder | None = None
    as_published: Finder | None = None  # the study's own rule, if it had one


BUILT_IN = {
    "tags": BuiltIn(
        "Field tags",
        "Values tagged [au], [ta], [dp] and the like. Keeps tags and operators free.",
        90,
        tags.find,
        tags.find,
    ),
    "titles": BuiltIn("Titles", "A query that reads like a title becomes one span.", 80, titles.find),
    "citations": BuiltIn("Untagged citations", "Years, 2004;12(3):45-9, PMIDs and DOIs.", 70, citations.find),
    "journals": BuiltIn(
        "Untagged journals", "Titles from the journal lists, and shortened ones such as Clin Nephrol.", 60
    ),
    "authors": BuiltIn("Untagged authors", "Okafor TN, and words that are likely surnames.", NORMAL, authors.find),
    "abbreviations": BuiltIn(
        "Abbreviations",
        "Short words in capitals, such as BRCA1.",
        40,
        abbreviations.find,
        abbreviations.find_as_published,
    ),
}


class BuiltInSource:
    def __init__(
        self,
        key: str,
        scheme: Scheme,
        dictionaries: Sequence[Dictionary],
        published: bool = False,
        priority: int | None = None,
    ) -> None:
        """The journal source takes Journal Name over from the `dictionaries`, which then no longer suggest it."""
        own = BUILT_IN[key]
        self.name, self.version = own.name, f"{VERSION} {published}"
        self.priority = own.priority if priority is None else priority
        self._scheme = scheme
        self._find = (published and own.as_published) or own.find
        journal = None if self._find else scheme.find(JOURNAL)
        self._journal_lists = [one for one in dictionaries if journal and one.hand_over(journal)]

    def suggest(self, documents: Sequence[Document]) -> list[list[Span]]:
        texts = [document.text for document in documents]
        found = map(self._find, texts) if self._find else journals.find(texts, self._journal_lists)
        return [self._labelled(spans) for spans in found]

    def _labelled(self, found: Iterable[Span]) -> list[Span]:
        spans = []
        for span in found:
            if not span.label:
                spans.append(span)
            elif label := self._scheme.find(span.label):
                spans.append(span.replace(label=label.reference, source=self.name, entry=span.entry or self.name))
        return spans
