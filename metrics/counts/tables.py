"""How the tables of several layers are kept side by side.

Spans have rows for every finished document. Another layer has rows only for the documents that have something in it,
so it costs nothing where it is not used. `completed` gives it the rest again when it is read.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from annotator.text.annotations import Annotations
from annotator.text.layers import TRAITS, Layer, items, layers_of
from annotator.text.scheme import Scheme
from metrics.measures.comparison import MATCHES
from metrics.measures.counting import COLUMNS, DIVERGENCE, EFFORT, Counting, GoldCounting, WorkedDocument
from metrics.measures.facts import Facts
from metrics.measures.units import SENTENCE_LAYERS, unit_columns


def table_name(name: str, layer: Layer) -> str:
    return name if layer == "spans" else f"{layer[:3]}.{name}"


def count_layers(documents: Iterable[WorkedDocument], scheme: Scheme) -> dict[str, Facts]:
    """The tables of every layer, by their stored names."""
    countings = {layer: Counting(layer, scheme) for layer in TRAITS}
    for layer, document in _in_their_layers(documents, scheme):
        countings[layer].add(document)
    return {table_name(name, layer): facts for layer, own in countings.items() for name, facts in own.tables().items()}


def count_gold(documents: Iterable[WorkedDocument], sheets: Facts, scheme: Scheme) -> dict[str, Facts]:
    """Only the `gold` table of every layer. `sheets` is the spans' table of these documents."""
    countings = {layer: GoldCounting(layer, scheme) for layer in TRAITS}
    for layer, document in _in_their_layers(documents, scheme):
        countings[layer].add(document)
    return {table_name("gold", layer): own.table(sheets) for layer, own in countings.items()}


def _in_their_layers(documents: Iterable[WorkedDocument], scheme: Scheme) -> Iterator[tuple[Layer, WorkedDocument]]:
    others = [layer for layer in layers_of(scheme) if layer != "spans"]
    for document in documents:
        yield "spans", document
        yield from ((layer, document) for layer in others if _has_any(document, layer, scheme))


def _versions(document: WorkedDocument) -> Iterator[Any]:
    yield from filter(None, (document.suggestions, document.gold))
    for work in document.works:
        yield from (work.kept, work.shown)


def _has_any(document: WorkedDocument, layer: Layer, scheme: Scheme) -> bool:
    return any(layer in work.efforts for work in document.works) or any(
        items(Annotations.from_compact(version), layer, scheme) for version in _versions(document)
    )


def completed(name: str, layer: Layer, own: Facts, of_spans: Facts) -> Facts:
    """A layer's table, with empty rows for the documents that were not counted in it: they are finished too."""
    rest = of_spans.where(~of_spans.has("document", *own.distinct("document")))
    if name == "sheets":
        empty = rest.blanked(rest["document"] >= 0, *EFFORT, *DIVERGENCE)
    else:
        rest = rest if layer in SENTENCE_LAYERS else rest.blanked(rest["document"] >= 0, "sentence")
        rest = rest.one_of_each(*unit_columns(rest), "first", "second", "round")
        empty = rest.blanked(rest["document"] >= 0, *MATCHES)
    return Facts.joined(COLUMNS[name], [own, empty])
