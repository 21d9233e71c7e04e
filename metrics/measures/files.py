"""Joins the documents of several files by their ids, for the commands that compare files."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from sys import intern
from typing import Any

from msgspec import structs

from annotator.errors import InputError
from annotator.formats import Notices
from annotator.text.annotations import Annotation, Annotations, kind_of
from annotator.text.document import Document
from annotator.text.gold_marks import CURATOR
from annotator.text.scheme import Scheme
from annotator.text.span import Span

Input = tuple[Path, Sequence[Document]]
ById = dict[str, Document]
_SHARED = ("id", "text", "spans", "meta", "sections", "source", "relations", "categories")
_EMPTY: dict[str, Any] = {}


def by_annotator(inputs: Sequence[Input]) -> dict[str, ById]:
    """Each annotator's documents, by their name.

    An input is one annotator, unless it holds a team: its people are then known by name across inputs.
    """
    names = [_people_in(documents, alone=len(inputs) == 1) for _, documents in inputs]
    single = {
        place: "".join(named) or path.resolve().stem
        for place, ((path, _), named) in enumerate(zip(inputs, names, strict=True))
        if len(named) < 2
    }
    taken = Counter(single.values()) + Counter(name for named in names if len(named) > 1 for name in named)
    annotators: dict[str, ById] = defaultdict(dict)
    texts: dict[str, tuple[Path, Document]] = {}
    for place, (path, documents) in enumerate(inputs):
        own = single.get(place)
        if own is not None:
            own = own if taken[own] == 1 else f"{own} (input {place + 1})"
            annotators[own] = {}
        for document in documents:
            check_same_text(*texts.setdefault(document.id, (path, document)), path, document)
            add_once(annotators[own or document.annotator or path.stem], document, path)
    return dict(annotators)


def curation_apart(annotators: dict[str, ById], notices: Notices, chosen: Collection[str] = ()) -> ById:
    """Takes curated work out from among a team's, unless it is chosen by name. It was made from theirs."""
    if CURATOR in chosen or len(annotators) < 2 or not (curated := annotators.pop(CURATOR, {})):
        return {}
    notices.add(f"Curated documents, which are gold and no annotator's work ({CURATOR})", count=len(curated))
    return curated


def sharing(documents: Iterable[Document], firsts: ById) -> Iterator[Document]:
    """Saves memory: the same documents, but with no second copy of a name, or of what the first with that id has."""
    for document in documents:
        first = firsts.get(document.id)
        if first and first.text == document.text:
            same = {name: own for name in _SHARED if (own := getattr(first, name)) == getattr(document, name)}
        else:
            same = {"meta": document.meta or _EMPTY}
        if "spans" not in same:
            known = {span.start: span for span in first.spans} if first else {}
            same["spans"] = tuple(_shared_span(span, known.get(span.start)) for span in document.spans)
        document = structs.replace(document, annotator=intern(str(document.annotator)), **same)
        firsts.setdefault(document.id, document)
        yield document


def _shared_span(span: Span, other: Span | None) -> Span:
    if other is not None and other == span:
        return other
    return structs.replace(span, label=intern(str(span.label)), attributes=span.attributes or _EMPTY)


def as_scheme_reads(document: Document, scheme: Scheme) -> Annotations:
    """Its annotations, each once, with relations and categories under the scheme's own spelling of their labels."""

    def spelt(one: Annotation) -> Annotation:
        label = None if kind_of(one) == "span" else scheme.find(one.label, kind_of(one))
        return scheme.with_todays_ids(one.replace(label=label.reference)) if label else one

    return Annotations.of(map(spelt, document.annotations.all))


def _people_in(documents: Sequence[Document], *, alone: bool) -> set[str]:
    """Beside other inputs, one that has each document once is one side of the comparison, whoever did its parts."""
    names = {document.annotator for document in documents}
    is_team = alone or len({document.id for document in documents}) < len(documents)
    return names if is_team or len(names) == 1 else set()


def by_id(path: Path, documents: Iterable[Document]) -> ById:
    found: ById = {}
    for document in documents:
        add_once(found, document, path)
    return found


def add_once(documents: ById, document: Document, path: Path) -> None:
    if document.id in documents:
        raise InputError("this id occurs twice, so it cannot be joined", place=f"{path}, document {document.id}")
    documents[document.id] = document


def check_same_text(first_path: Path, first: Document, path: Path, document: Document) -> None:
    """Refuses two texts under one id, but for white space at the end: that moves no offset, and some tools drop it."""
    if first.text != document.text and first.text.rstrip() != document.text.rstrip():
        raise InputError(
            f"its text is not the one that {first_path} has under this id, so the offsets cannot be compared",
            place=f"{path}, document {document.id}",
        )
