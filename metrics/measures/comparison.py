"""Two sets of annotations of one kind on one document, as the rows that metrics.measures.counting keeps of them."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from annotator.text.annotations import Annotation
from annotator.text.divergence import Divergence
from annotator.text.pairing import Keyed, Pairing, keyed, pair_keyed
from annotator.text.span import Span
from metrics.measures.facts import Row
from metrics.measures.matches import tallies

Result = TypeVar("Result")
LONGEST_PHRASE = 2000  # characters; longer than any term, and nested spans must not each keep a copy of the text
MATCHES = ("label", "exact", "partial", "only_first", "only_second")
DIFFERENCES = ("side", "place", "label", "phrase", "kind", "other_label", "overlapped")
ATTRIBUTES = ("label", "attribute", "given", "first_value", "second_value")
OUTCOMES = ("outcome", "label", "start", "end", "phrase", "shown_label", "shown_phrase", "origin", "entry")


def _once(method: Callable[["Comparer", int, int], Result]) -> Callable[["Comparer", int, int], Result]:
    def remembered(comparer: "Comparer", first: int, second: int) -> Result:
        if (found := comparer.results.get(key := (method, first, second))) is None:
            found = comparer.results[key] = method(comparer, first, second)
        return found

    return remembered


class Comparer:
    """Compares the sets of annotations of one document, which it knows by the numbers that `number_of` gives them.

    Most people end with the same set as a colleague, so each two distinct sets are compared once.
    """

    def __init__(self, text: str) -> None:
        self.results: dict[object, Any] = {}
        self._text = text
        self._given: list[Sequence[Annotation]] = []
        self._sets: list[Keyed] = []

    def number_of(self, annotations: Sequence[Annotation]) -> int:
        """The number by which to name this set of annotations. Equal sets get the same one."""
        if annotations not in self._given:
            self._given.append(annotations)
            self._sets.append(keyed(annotations))
        return self._given.index(annotations)

    @_once
    def matches(self, first: int, second: int) -> list[Row]:
        """The rows of MATCHES: one for each label."""
        return _matches(self._paired(first, second, across_labels=False))

    @_once
    def between_people(self, first: int, second: int) -> tuple[list[Row], list[Row], list[Row]]:
        """The rows of MATCHES, of DIFFERENCES and of ATTRIBUTES."""
        divergence = self._paired(first, second, across_labels=True)
        agreement = self._paired(first, second, across_labels=False) if divergence.relabelled else divergence
        differences: list[Row] = []
        for side, number in enumerate((first, second)):
            if len(self._sets[number]) > len(agreement.identical):
                differences += self._differences(side, self._sets[number], divergence, agreement)
        return _matches(agreement), differences, _attributes(agreement)

    @_once
    def outcomes(self, shown: int, kept: int) -> tuple[Divergence, list[Row]]:
        """What became of what was shown: in sum, and as rows of OUTCOMES, named as the Divergence's counts are."""
        pairing, rows = self._paired(shown, kept, across_labels=True), list[Row]()
        for outcome, pairs in (
            ("unchanged", pairing.identical),
            ("category", pairing.relabelled),
            ("span", pairing.boundary),
            ("removals", zip(pairing.only_first, pairing.only_first, strict=True)),
        ):
            for before, span in pairs:
                quote = self._phrase(span)
                was = self._phrase(before) if outcome == "span" else quote
                rows.append(
                    (outcome, span.label, *_extent(span), quote, before.label, was, before.source, before.entry)
                )
        for span in pairing.only_second:
            rows.append(("additions", span.label, *_extent(span), self._phrase(span), "", "", "", ""))
        return Divergence.of(pairing), rows

    def _paired(self, first: int, second: int, *, across_labels: bool) -> Pairing:
        return pair_keyed(self._sets[first], self._sets[second], across_labels=across_labels)

    def _phrase(self, span: Annotation) -> str:
        return " ".join(span.quote(self._text)[:LONGEST_PHRASE].split())

    def _differences(self, side: int, annotations: Keyed, divergence: Pairing, agreement: Pairing) -> Iterator[Row]:
        kinds, overlapped = {}, set()
        for pair in divergence.relabelled:
            kinds[id(pair[side])] = "category", pair[1 - side].label
        for pair in divergence.boundary:
            kinds[id(pair[side])] = "span", ""
        for span in divergence.only_second if side else divergence.only_first:
            kinds[id(span)] = "alone", ""
        for pair in agreement.boundary:
            overlapped.add(id(pair[side]))
        for place, span in enumerate(annotations.values()):
            if kind := kinds.get(id(span)):
                yield side, place, span.label, self._phrase(span), kind[0], kind[1], id(span) in overlapped


def _extent(one: Annotation) -> tuple[int, int]:
    return (one.start, one.end) if isinstance(one, Span) else (0, 0)


def _matches(pairing: Pairing) -> list[Row]:
    return [(label, *four) for label, four in tallies(pairing).items()] or [("", 0, 0, 0, 0)]


def _attributes(pairing: Pairing) -> list[Row]:
    rows: list[Row] = []
    for one, other in pairing.identical:
        if isinstance(one, Span) and (one.attributes or other.attributes):
            for name in one.attributes | other.attributes:
                given = (name in one.attributes) + (name in other.attributes)
                rows.append((one.label, name, given, one.attributes.get(name, ""), other.attributes.get(name, "")))
    return rows
