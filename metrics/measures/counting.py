"""Turns finished work into facts. Every row belongs to one document, so a document can be counted again by itself."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from msgspec import Struct, structs

from annotator.text.divergence import Divergence
from annotator.text.pairing import Pairing, pair_for_divergence
from annotator.text.span import Span
from metrics.measures.comparison import Comparer, Row, phrase
from metrics.measures.facts import Facts

SCRATCH, ASSISTED, MIXED = "scratch", "assisted", "mixed"
ORDINARY = "label"  # the purpose of work that is neither training nor a study with suggestions of known quality
DIVERGENCE = Divergence.__struct_fields__

# `latest` marks the rows of each person's latest finished round. A pair across two rounds has round 0.
_PLACE = ("document", "source", "batch", "round", "latest", "imported", "condition")
_PERSON, _PAIR = (*_PLACE, "annotator"), (*_PLACE, "first", "second")
_SHOWN = ("shown_label", "shown_phrase", "origin", "entry")
_MATCHES = ("label", "exact", "partial", "only_first", "only_second")
COLUMNS = {
    # A finished worksheet, of any purpose. All the other tables hold ordinary work only.
    "sheets": (
        *(*_PERSON, "purpose", "quality", "length", "words", "active_ms", "verification_ms", "finished_at"),
        *("lookups", "gestures", "edits", *DIVERGENCE),
    ),
    # A span that was shown or kept, and what became of it. `label` is the one kept, unless the span was removed.
    "spans": (*_PERSON, "outcome", "label", "start", "end", "phrase", *_SHOWN),
    # The logged edits of a worksheet, by label and kind.
    "edits": (*_PERSON, "label", "kind", "count"),
    # Two people's matches in one label. Two who both marked nothing have a row with no label.
    "pairs": (*_PAIR, *_MATCHES),
    # The same between a person (first) and the document's suggestions (second, 0), seen or not.
    "suggested": (*_PAIR, *_MATCHES),
    # The same between a person and the gold.
    "gold": (*_PAIR, *_MATCHES),
    # A span of one of two people (`side` 0 or 1) that the other does not have exactly.
    "differences": (*_PAIR, "side", "place", "label", "phrase", "kind", "other_label", "overlapped"),
    # An attribute of a span that both have exactly; `given` is how many of the two filled it in.
    "attributes": (*_PAIR, "label", "attribute", "given", "first_value", "second_value"),
}


class Work(Struct):
    """One person's finished work on one document."""

    annotator: int  # above 0
    spans: Sequence[Span]
    shown: Sequence[Span] = ()
    condition: str = SCRATCH
    purpose: str = ORDINARY
    round: int = 1
    imported: bool = False
    quality: int = 0  # of the suggestions, in per cent, where that is known
    active_ms: int = 0
    verification_ms: int = 0
    finished_at: int = 0  # any number that grows with time
    lookups: int = 0
    gestures: int = 0
    edits: dict[tuple[str, str], int] = {}  # by label and kind


class WorkedDocument(Struct):
    id: int
    text: str
    works: list[Work]
    source: str = ""  # for a sentence, the text that it was cut from
    batch: int = 0
    suggestions: Sequence[Span] | None = None  # None where the document was never pre-annotated
    gold: Sequence[Span] | None = None


def count(documents: Iterable[WorkedDocument]) -> dict[str, Facts]:
    rows: dict[str, list[Row]] = {name: [] for name in COLUMNS}
    for document in documents:
        comparer = Comparer(document.text)
        last_round = {work.annotator: work.round for work in sorted(document.works, key=lambda work: work.round)}
        for work in document.works:
            _count_work(document, work, work.round == last_round[work.annotator], comparer, rows)
        for one, other in _pairs(document.works, last_round):
            latest = (one.round, other.round) == (last_round[one.annotator], last_round[other.annotator])
            pair = (
                *(document.id, document.source, document.batch, one.round if one.round == other.round else 0, latest),
                one.imported or other.imported,
                *(one.condition if one.condition == other.condition else MIXED, one.annotator, other.annotator),
            )
            for name, found in comparer.compare(one.spans, other.spans).items():
                rows[name] += [pair + row for row in found]
    return {name: Facts.of(COLUMNS[name], rows.pop(name)) for name in COLUMNS}


def _pairs(works: list[Work], last_round: dict[int, int]) -> Iterator[tuple[Work, Work]]:
    ordinary = sorted((work for work in works if work.purpose == ORDINARY), key=lambda work: work.annotator)
    for one, other in combinations(ordinary, 2):
        both_latest = one.round == last_round[one.annotator] and other.round == last_round[other.annotator]
        if one.annotator != other.annotator and (both_latest or one.round == other.round):
            yield one, other


def _count_work(
    document: WorkedDocument, work: Work, latest: bool, comparer: Comparer, rows: dict[str, list[Row]]
) -> None:
    place = (document.id, document.source, document.batch, work.round, latest, work.imported, work.condition)
    person = (*place, work.annotator)
    pairing = pair_for_divergence(work.shown, work.spans)
    rows["sheets"].append(
        (
            *(*person, work.purpose, work.quality, len(document.text), len(document.text.split())),
            *(work.active_ms, work.verification_ms, work.finished_at),
            *(work.lookups, work.gestures, sum(work.edits.values())),
            *structs.astuple(Divergence.of(pairing)),
        )
    )
    if work.purpose != ORDINARY:
        return
    rows["spans"] += [person + row for row in _outcomes(pairing, document.text)]
    rows["edits"] += [(*person, *key, edits) for key, edits in work.edits.items()]
    for name, reference in (("suggested", document.suggestions), ("gold", document.gold)):
        if reference is not None:
            rows[name] += [(*person, 0, *row) for row in comparer.compare(work.spans, reference)["pairs"]]


def _outcomes(pairing: Pairing, text: str) -> Iterator[Row]:
    """The outcomes are named as the counts of a Divergence."""
    removed = [(span, span) for span in pairing.only_first]
    paired = {"unchanged": pairing.identical, "category": pairing.category, "span": pairing.boundary}
    for outcome, pairs in (*paired.items(), ("removals", removed)):
        for shown, kept in pairs:
            quote = phrase(kept, text)
            before = shown.label, phrase(shown, text) if outcome == "span" else quote, shown.source, shown.entry
            yield outcome, kept.label, kept.start, kept.end, quote, *before
    for span in pairing.only_second:
        yield "additions", span.label, span.start, span.end, phrase(span, text), "", "", "", ""
