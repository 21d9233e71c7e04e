"""One person's search of one project: the documents that may have lines, and the lines that they do have."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from typing import cast

from annotator.errors import InputError
from annotator.models import Project, User
from annotator.queries.finding import find_documents, yet_to_label
from annotator.text.annotations import Kind
from curation.concordance import indexing
from curation.concordance.lines import Criteria, Line
from curation.concordance.query import LAYERS, NO_ID, Layer, Query
from curation.concordance.reading import read
from curation.concordance.terms import Terms, ids_of, short
from curation.concordance.text_index import Term, documents_with
from curation.concordance.words import Phrase
from curation.models import IndexedDocument
from preannotate.sources.patterns import compile_pattern, find_pattern

FIRST_READ, LARGEST_READ, READ_CHARACTERS = 60, 500, 1_000_000


class Search:
    """Raises InputError for a query that names what the project lacks."""

    def __init__(self, project: Project, viewer: User, query: Query) -> None:
        self.project, self.query = project, query
        self.withheld = set(yet_to_label(project, viewer))
        self._phrase = Phrase(query.words) if query.words else None
        given = query.filters
        self.criteria = Criteria(
            project.scheme,
            self._layer(),
            self._phrase.places if self._phrase else _pattern_finder(query),
            person=self._person(),
            label=self._label("label", "span"),
            concept=given.get("concept", ""),
            attribute=self._attribute(),
            relation=self._label("relation", "relation"),
            category=self._label("category", "category"),
            meta=_name_and_value(given.get("meta", "")),
            fit=given.get("is", ""),
            wording=" ".join(given.get("text", "").lower().split()),
        )
        self._layers = (self.criteria.layer,) if self.criteria.layer else LAYERS
        self._batch = batch_in(query)
        self._read_size = FIRST_READ  # until it has seen how long the documents are
        self.coverage = indexing.coverage(project)

    @cached_property
    def candidates(self) -> list[int]:
        """The ids, in order, of all documents that have a line, and perhaps of some that have none."""
        terms = Terms(self.project.id)
        needed = list(self._needed(terms))
        ids = documents_with(needed, terms.too_large) if needed else None
        if self._phrase and self._phrase.inside and self.coverage.words and (ids is None or len(ids) > LARGEST_READ):
            holding = set(
                IndexedDocument.objects.filter(terms.holding(self._phrase.inside)).values_list("pk", flat=True)
            )
            ids = sorted(holding if ids is None else holding.intersection(ids))
        if ids is None or self._batch:
            there = set(find_documents(self.project, batch=self._batch).order_by().values_list("id", flat=True))
            ids = sorted(there if ids is None else there.intersection(ids))
        if self.withheld and self.criteria.asks_about_annotations:  # even their number would tell something
            return [pk for pk in ids if pk not in self.withheld]
        return ids

    def lines_in(self, ids: Sequence[int]) -> Iterator[tuple[int, list[Line]]]:
        """Each of these candidates with its lines, read a few at a time."""
        done = 0
        while some := ids[done : done + self._read_size]:
            documents = {document.id: document for document in read(some, self._layers, most_final=True)}
            characters = sum(len(document.text) for document in documents.values())
            self._read_size = max(1, min(LARGEST_READ, READ_CHARACTERS * len(some) // (characters + 1)))
            done += len(some)
            for pk in some:
                try:
                    yield pk, self.criteria.lines_of(documents[pk], pk in self.withheld) if pk in documents else []
                except TimeoutError:
                    cause = f"The search took too long on the document “{documents[pk].name}”."
                    raise InputError(f"{cause} Look for a repeat inside a repeat, as in (a+)+.", field="q") from None

    def _needed(self, terms: Terms) -> Iterator[list[Term]]:
        """Groups of terms: a document with a line has one of each group."""
        criteria, labels = self.criteria, self.project.scheme.by_reference

        def in_a_layer(*facts: tuple[str, ...]) -> list[Term]:
            return [terms.fact(layer, *fact) for layer in self._layers for fact in facts]

        if self.coverage.words:
            yield from ([terms.word(one)] for one in (self._phrase.needed if self._phrase else ()))
            if criteria.meta:
                yield [terms.fact("meta", *criteria.meta)]
        if not self.coverage.annotations:
            return
        if criteria.person:
            yield [terms.fact("by", criteria.person)]
        for label in filter(None, (criteria.category, *(criteria.label, criteria.relation) * criteria.needs_spans)):
            yield in_a_layer(*(("label", old) for old, today in labels.items() if today.id == label))
        if not criteria.needs_spans:
            return
        yield from (in_a_layer(("concept", one)) for one in ids_of(criteria.concept) if one != NO_ID)
        if criteria.attribute and all(criteria.attribute):
            # Under an earlier label id it may have another name. Suggestions get default values when first opened.
            renamed = (("label", old) for old, today in labels.items() if today.id != old)
            preset = (label.id for label in labels.values() if label.defaults)
            suggested = [terms.fact("suggestions", "label", one) for one in preset if "suggestions" in self._layers]
            yield in_a_layer(("attribute", *criteria.attribute), *renamed) + suggested

    def _layer(self) -> Layer | None:
        given = self.query.filters
        if "by" in given and given.get("in", "work") != "work":
            raise InputError(f"A person is found only in finished work, and not in the {given['in']}.", field="q")
        return cast(Layer | None, "work" if "by" in given else given.get("in"))

    def _person(self) -> int:
        if not (name := self.query.filters.get("by")):
            return 0
        members = self.project.memberships.filter(user__username__iexact=name).values_list("user", flat=True)
        if person := members.first():
            return person
        raise InputError(f"Nobody in this project is called “{name}”. Put a name with spaces in quotes.", field="q")

    def _label(self, key: str, kind: Kind) -> str:
        if not (name := self.query.filters.get(key)):
            return ""
        if label := self.project.scheme.find(name, kind):
            return label.id
        raise _unknown(key, name, [label.name for label in self.project.scheme.of_kind[kind]])

    def _attribute(self) -> tuple[str, ...]:
        typed = self.query.filters.get("attribute", "")
        names = sorted({one.name for label in self.project.scheme.span_labels for one in label.attributes})
        if (wanted := _name_and_value(typed)) and wanted[0] not in map(short, names):
            raise _unknown("attribute", typed.partition("=")[0], names)
        return wanted


def batch_in(query: Query) -> int | None:
    """The number of the batch that the query names, if any."""
    if not (number := query.filters.get("batch")):
        return None
    if not (number.isascii() and number.isdigit() and len(number) < 10):
        raise InputError("After “batch:” comes a batch's number.", field="q")
    return int(number)


def _unknown(what: str, name: str, known: list[str]) -> InputError:
    advice = f"There are: {', '.join(known)}. Put a name with spaces in quotes." if known else "The project has none."
    return InputError(f"There is no {what} “{name}”. {advice}", field="q")


def _name_and_value(typed: str) -> tuple[str, ...]:
    return tuple(map(short, typed.split("=", 1))) if typed else ()


def _pattern_finder(query: Query) -> Callable[[str], list[tuple[int, int]]] | None:
    if not query.pattern:
        return None
    try:
        find = partial(find_pattern, compile_pattern(query.pattern, query.ignore_case))
    except InputError as error:
        raise InputError(f"In the pattern, {error.cause}", field="q") from None
    return lambda text: [(start, end) for start, end, _ in find(text)]
