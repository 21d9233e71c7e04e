"""Turns finished work into facts. Every row belongs to one document, so a document can be counted again by itself."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from operator import attrgetter

import numpy as np
from msgspec import Struct, structs

from annotator.text.annotations import Annotations, Compact, Relation
from annotator.text.divergence import Divergence
from annotator.text.document import Section
from annotator.text.layers import NO_SCHEME, Layer
from annotator.text.scheme import Scheme
from annotator.text.scripts import word_count
from annotator.text.sentences import sentences_to_compare
from annotator.text.span import Span
from metrics.measures.comparison import ATTRIBUTES, DIFFERENCES, MATCHES, OTHER_IDS, OUTCOMES, SHARED_ENDS, Comparer
from metrics.measures.effort import Effort
from metrics.measures.facts import Facts, Row
from metrics.measures.units import SENTENCE_LAYERS, spans_by_sentence

SCRATCH, ASSISTED, MIXED = "scratch", "assisted", "mixed"
ORDINARY = "label"  # the purpose of work that is neither training nor a study with suggestions of known quality
DIVERGENCE, EFFORT = Divergence.__struct_fields__, Effort.__struct_fields__
# Worksheets and pairs of them. Their rows are Python objects, which take twenty times the room of a table.
ROWS_AT_ONCE = 15_000

# Each layer has these tables. In those of another layer, read its items for spans.
# `latest` marks the rows of each person's latest finished round. A pair across two rounds has round 0.
# Where two people are compared by sentence, `sentence` numbers those from 1. Otherwise it is 0.
_PLACE = ("document", "source", "batch", "round", "latest", "imported", "condition")
_PERSON, _PAIR = (*_PLACE, "annotator"), (*_PLACE, "sentence", "first", "second")
COLUMNS = {
    # A finished worksheet, of any purpose. All the other tables hold ordinary work only.
    # `unplaced` spans are in none of the document's `sentences`. A document that is not cut is one sentence.
    "sheets": (
        *(*_PERSON, "purpose", "quality", "length", "words", "finished_at"),
        *("sentences", "sentence_words", "unplaced", *EFFORT, *DIVERGENCE),
    ),
    # A span that was shown or kept, and what became of it. `label` is the one kept, unless the span was removed.
    "spans": (*_PERSON, *OUTCOMES),
    # The logged edits of a worksheet, by label and kind.
    "edits": (*_PERSON, "label", "kind", "count"),
    # Two people's matches in one label. Two who both marked nothing have a row with no label.
    "pairs": (*_PAIR, *MATCHES),
    # The same between a person (first) and the document's suggestions (second, 0), seen or not.
    "suggested": (*_PAIR, *MATCHES),
    # The same between a person and the gold.
    "gold": (*_PAIR, *MATCHES),
    # A span of one of two people (`side` 0 or 1) that the other does not have exactly.
    "differences": (*_PAIR, *DIFFERENCES),
    # An attribute of a span that both have exactly; `given` is how many of the two filled it in.
    "attributes": (*_PAIR, *ATTRIBUTES),
    # A span that both have exactly, with different concept ids. `other_concept` is empty where one gave none.
    "other_ids": (*_PAIR, *OTHER_IDS),
    # Of relations only: `pairs` again, for those whose ends both people marked, under each criterion for a `match`.
    "shared_ends": (*_PAIR, *SHARED_ENDS),
    # Of concepts only: `pairs` again, for all the spans that have an id. A match needs the span and the id.
    "end_to_end": (*_PAIR, *MATCHES),
}
_OF_PAIRS = ("pairs", "differences", "attributes", "other_ids", "shared_ends", "end_to_end")
_NO_EFFORT = Effort()


class Work(Struct):
    """One person's finished work on one document."""

    annotator: int  # above 0
    kept: Compact
    shown: Compact = ()
    condition: str = SCRATCH
    purpose: str = ORDINARY
    round: int = 1
    imported: bool = False
    quality: int = 0  # of the suggestions, in per cent, where that is known
    finished_at: int = 0  # any number that grows with time
    efforts: dict[Layer, Effort] = {}
    offered: tuple[Relation, ...] = ()  # for the spans that the person added. They count as shown
    sent_back: bool = False  # done again as a reviewer asked, so it is not their own judgment, and never the latest


class WorkedDocument(Struct):
    """A document with all that it is counted from: people's finished work, its suggestions and its gold."""

    id: int
    text: str
    works: list[Work]
    source: str = ""  # for a sentence, the text that it was cut from
    batch: int = 0
    suggestions: Compact | None = None  # None where the document was never pre-annotated
    gold: Compact | None = None
    sentences: list[tuple[int, int]] | None = None  # if people are compared on each of these, and not on the whole

    def cut_into_sentences(self, sections: Sequence[Section]) -> None:
        """Call it once all the works are there. A sentence that was cut from a text stays as it is.

        Only people's latest spans can join two sentences, so that a slip which they have mended no longer does.
        """
        if self.works and not self.source:
            counted = (work for work in self.works if work.purpose == ORDINARY and not work.sent_back)
            latest = {work.annotator: work for work in sorted(counted, key=attrgetter("round"))}
            spans = (span for work in latest.values() for span in _spans(work))
            self.sentences = sentences_to_compare(self.text, sections, spans)


def _spans(work: Work) -> tuple[Span, ...]:
    return Annotations.from_compact(work.kept).spans


def count(documents: Iterable[WorkedDocument], layer: Layer = "spans", scheme: Scheme = NO_SCHEME) -> dict[str, Facts]:
    """The tables of COLUMNS for these documents, by name."""
    counting = Counting(layer, scheme)
    for document in documents:
        counting.add(document)
    return counting.tables()


class Counting:
    """`count`, a document at a time, so that one reading serves several layers."""

    def __init__(self, layer: Layer, scheme: Scheme) -> None:
        self._fresh = lambda: _Rows(layer, scheme)
        self._rows, self._parts = self._fresh(), list[dict[str, Facts]]()

    def add(self, document: WorkedDocument) -> None:
        self._rows.add(document)
        if len(self._rows) >= ROWS_AT_ONCE:
            tables, self._rows = self._rows.tables(), self._fresh()
            self._parts.append({name: Facts.unpack(facts.pack()) for name, facts in tables.items()})  # smaller so

    def tables(self) -> dict[str, Facts]:
        parts = self._parts + ([self._rows.tables()] if self._rows else [])
        return {name: Facts.joined(columns, [part[name] for part in parts]) for name, columns in COLUMNS.items()}


class GoldCounting:
    """Counts the `gold` table alone, for work whose other tables are there already."""

    def __init__(self, layer: Layer, scheme: Scheme) -> None:
        self._layer, self._scheme = layer, scheme
        self._matches: dict[tuple[int, int, int], Sequence[Row]] = {}  # by document, annotator and round

    def add(self, document: WorkedDocument) -> None:
        if document.gold is not None:
            comparer = Comparer(document.text, self._layer, self._scheme)
            gold = comparer.number_of(document.gold)
            for work in document.works:
                matches = comparer.matches(comparer.number_of(work.kept), gold)
                self._matches[document.id, work.annotator, work.round] = matches

    def table(self, sheets: Facts) -> Facts:
        sheets = sheets.where(purpose=ORDINARY)
        keys = zip(*(sheets[name].tolist() for name in ("document", "annotator", "round")), strict=True)
        return _alone(sheets).spread(COLUMNS["gold"], [self._matches.get(key, ()) for key in keys])


class _Rows:
    """Gathers documents' rows for `Counting`.

    Only a worksheet's own row is written out whole. The others get the columns that they repeat in `tables`.
    """

    def __init__(self, layer: Layer, scheme: Scheme) -> None:
        self._layer, self._scheme = layer, scheme
        self._sheets: list[Row] = []
        self._of_sheets: list[tuple[Sequence[Row], ...]] = []  # for each, its spans, edits, suggested and gold
        self._pairs: list[int] = []  # the places of their two worksheets, and the number of their sentence
        self._of_pairs: list[tuple[Sequence[Row], ...]] = []  # for each, its rows of the tables _OF_PAIRS

    def __len__(self) -> int:
        return len(self._sheets) + len(self._of_pairs)

    def add(self, document: WorkedDocument) -> None:
        comparer = Comparer(document.text, self._layer, self._scheme)
        works = sorted(document.works, key=attrgetter("annotator", "round"))
        last_round = {work.annotator: work.round for work in works if not work.sent_back}
        length, words = len(document.text), word_count(document.text)
        suggested = None if document.suggestions is None else comparer.number_of(document.suggestions)
        gold = None if document.gold is None else comparer.number_of(document.gold)
        sentences = document.sentences if self._layer in SENTENCE_LAYERS else None
        size = (
            (1, words)
            if sentences is None
            else (len(sentences), sum(word_count(document.text[start:end]) for start, end in sentences))
        )
        units = (
            [comparer] if sentences is None else [Comparer(document.text, self._layer, self._scheme) for _ in sentences]
        )
        ordinary = []
        for work in works:
            kept, latest = comparer.number_of(work.kept), work.round == last_round.get(work.annotator)
            effort = work.efforts.get(self._layer, _NO_EFFORT)
            divergence, outcomes = comparer.outcomes(comparer.number_of(work.shown), kept, work.offered)
            versions, unplaced = [kept], 0
            if sentences is not None:
                placed = spans_by_sentence(_spans(work), sentences)
                versions = [unit.number_of(spans) for unit, spans in zip(units, placed, strict=True)]
                unplaced = len(_spans(work)) - sum(map(len, placed))
            if work.purpose == ORDINARY:
                ordinary.append((len(self._sheets), work, latest, versions))
                self._of_sheets.append(
                    (
                        outcomes,
                        [(*key, n) for key, n in effort.edits.items()] if effort.edits else (),
                        () if suggested is None else comparer.matches(kept, suggested),
                        () if gold is None else comparer.matches(kept, gold),
                    )
                )
            else:
                self._of_sheets.append(((), (), (), ()))
            self._sheets.append(
                (
                    *(document.id, document.source, document.batch, work.round, latest, work.imported, work.condition),
                    *(work.annotator, work.purpose, work.quality, length, words, work.finished_at, *size, unplaced),
                    *(
                        effort.active_ms,
                        effort.verification_ms,
                        effort.lookups,
                        effort.gestures,
                        sum(effort.edits.values()),
                    ),
                    *structs.astuple(divergence),
                )
            )
        for (first, one, latest, ours), (second, other, also_latest, theirs) in combinations(ordinary, 2):
            if one.annotator != other.annotator and (one.round == other.round or (latest and also_latest)):
                for place, unit in enumerate(units):
                    self._pairs += first, second, 0 if sentences is None else place + 1
                    self._of_pairs.append(unit.between_people(ours[place], theirs[place]))

    def tables(self) -> dict[str, Facts]:
        sheets, places = Facts.of(COLUMNS["sheets"], self._sheets), np.array(self._pairs, np.intp)
        alone, pairs = (
            _alone(sheets),
            _pairs(sheets.take(places[::3]), sheets.take(places[1::3])).plus(sentence=places[2::3]),
        )
        tables = {"sheets": sheets}
        for place, name in enumerate(("spans", "edits", "suggested", "gold")):
            tables[name] = alone.spread(COLUMNS[name], [lists[place] for lists in self._of_sheets])
        for place, name in enumerate(_OF_PAIRS):
            tables[name] = pairs.spread(COLUMNS[name], [lists[place] for lists in self._of_pairs])
        return tables


def _alone(sheets: Facts) -> Facts:
    """With the columns of _PAIR, for a person beside the suggestions or the gold."""
    zeros = np.zeros(len(sheets), np.uint8)
    return sheets.plus(first=sheets["annotator"], second=zeros, sentence=zeros)


def _pairs(one: Facts, other: Facts) -> Facts:
    """The columns of _PAIR, from the two people's worksheets."""
    from_scratch = one.has("condition", SCRATCH).astype(np.intp) + other.has("condition", SCRATCH)
    conditions = Facts.of(["condition"], [[ASSISTED], [MIXED], [SCRATCH]]).take(from_scratch)
    return one.beside(conditions).plus(
        round=np.where(one["round"] == other["round"], one["round"], 0),
        latest=one["latest"] & other["latest"],
        imported=one["imported"] | other["imported"],
        first=one["annotator"],
        second=other["annotator"],
    )
