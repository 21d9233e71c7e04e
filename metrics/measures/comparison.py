"""Two people's spans on one document, as the rows of the tables `pairs`, `differences` and `attributes`."""

from collections.abc import Iterator, Sequence

from msgspec import structs

from annotator.text.pairing import Pairing, pair_for_agreement, pair_for_divergence
from annotator.text.span import Span
from metrics.measures.matches import Matches, count_pairing

Row = tuple[int | str, ...]


def phrase(span: Span, text: str) -> str:
    return " ".join(span.quote(text).split())


class Comparer:
    """Most people end with the same spans as a colleague, so each two distinct sets are compared once."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._versions: dict[object, int] = {}
        self._version_of: dict[int, int] = {}
        self._compared: dict[tuple[int, int], dict[str, list[Row]]] = {}

    def compare(self, first: Sequence[Span], second: Sequence[Span]) -> dict[str, list[Row]]:
        """The caller keeps both sequences alive, and unchanged, for as long as it uses this comparer."""
        versions = self._version(first), self._version(second)
        if versions not in self._compared:
            pairing = pair_for_agreement(first, second)
            matches = count_pairing(pairing) or {"": Matches()}
            found = {
                "pairs": [(label, *structs.astuple(counts)) for label, counts in matches.items()],
                "differences": list(self._differences(first, second, pairing)),
                "attributes": list(_attributes(pairing)),
            }
            self._compared[versions] = {name: rows for name, rows in found.items() if rows}
        return self._compared[versions]

    def _version(self, spans: Sequence[Span]) -> int:
        if id(spans) not in self._version_of:
            content = frozenset((span.key, *span.attributes.items()) for span in spans)
            self._version_of[id(spans)] = self._versions.setdefault(content, len(self._versions))
        return self._version_of[id(spans)]

    def _differences(self, first: Sequence[Span], second: Sequence[Span], agreement: Pairing) -> Iterator[Row]:
        if len(agreement.identical) == len(first) == len(second):
            return
        divergence = pair_for_divergence(first, second)
        for side, (spans, alone) in enumerate(((first, divergence.only_first), (second, divergence.only_second))):
            places = {key: place for place, key in enumerate(sorted(span.key for span in spans))}
            overlapped = {pair[side].key for pair in agreement.boundary}
            for span, kind, other_label in (
                *((pair[side], "category", pair[1 - side].label) for pair in divergence.category),
                *((pair[side], "span", "") for pair in divergence.boundary),
                *((span, "alone", "") for span in alone),
            ):
                quote = phrase(span, self._text)
                yield side, places[span.key], span.label, quote, kind, other_label, span.key in overlapped


def _attributes(pairing: Pairing) -> Iterator[Row]:
    for one, other in pairing.identical:
        for name in one.attributes.keys() | other.attributes.keys():
            given = (name in one.attributes) + (name in other.attributes)
            yield one.label, name, given, one.attributes.get(name, ""), other.attributes.get(name, "")
