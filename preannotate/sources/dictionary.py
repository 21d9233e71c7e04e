"""A dictionary as a source of suggestions."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from annotator.text import Document, Label, Scheme, Span
from annotator.text.folding import phrase_key
from preannotate.sources import NORMAL, digest, fitting
from preannotate.sources.entries import Entry
from preannotate.sources.spelling import edges, is_written, keeps_case
from preannotate.sources.term_index import TermIndex
from preannotate.sources.type_table import TypeTable


class Labelling(NamedTuple):
    """How a project or a command labels a dictionary's entries, and which terms it never suggests."""

    scheme: Scheme
    table: TypeTable = TypeTable()
    language: str = ""  # of the plurals: "en", "es" or either
    stop_list: frozenset[str] = frozenset()  # phrase keys

    def label(self, term: str, entry: Entry) -> Label | None:
        """The entry's own label if the scheme has it, else what the type table makes of it."""
        if own := self.scheme.find(entry.label):
            return own
        exception = self.table.exception(term, entry.concept)
        return self.scheme.find(self.table.label(entry) if exception is None else exception)

    def stops(self, term: str, words: str) -> bool:
        """Whether the stop list bars this term, found as these words. The stop word "was" spares the gene WAS."""
        if term.isupper() and len(term) > 1 and keeps_case(term):
            return False
        return phrase_key(term) in self.stop_list or phrase_key(words) in self.stop_list


class TermMatch(NamedTuple):
    """A place where a text has one of a dictionary's terms."""

    start: int
    end: int
    term: str
    entry: Entry


class _Reading(NamedTuple):
    """A span to suggest for some words, if the signs `before` and `after` stand around them."""

    label: str
    attributes: dict[str, str]
    concept: str
    term: str
    reason: str
    before: str
    after: str


class Dictionary:
    """Suggests a span wherever a text has a term that gets a label."""

    def __init__(
        self, name: str, index: TermIndex, labelling: Labelling, priority: int = NORMAL, *, by_hand: bool = False
    ) -> None:
        self.by_hand = by_hand  # a lead added its terms one by one
        self.name, self.index, self.labelling, self.priority = name, index, labelling, priority
        self.version = digest((index.version, labelling.table, labelling.language, labelling.stop_list))
        # A corpus repeats its phrases, so each spelling is judged once.
        self._written = lru_cache(100_000)(self._find_written)
        self._readings = lru_cache(100_000)(self._find_readings)

    def suggest(self, documents: Sequence[Document]) -> list[list[Span]]:
        texts = [document.text for document in documents]
        candidates = zip(texts, self.index.candidates(texts), strict=True)
        return [self._spans(text, places) if places else [] for text, places in candidates]

    def matches(self, texts: Sequence[str]) -> list[list[TermMatch]]:
        """Every term in each text, overlapping or not, and whether or not it has a label or is on the stop list."""
        return [
            [
                TermMatch(start - len(before), end + len(after), term, entry)
                for start, end in places
                for term, entry, before, after in self._written(text[start:end])
                if text.endswith(before, 0, start) and text.startswith(after, end)
            ]
            for text, places in zip(texts, self.index.candidates(texts), strict=True)
        ]

    def lists(self, phrase: str, label: Label) -> bool:
        """Whether the phrase or its singular is a term of this label, by words and ignoring case and accents."""
        words = phrase_key(phrase)
        return any(
            is_written(phrase_key(term), words, self.labelling.language) and self.labelling.label(term, entry) == label
            for term, entry in self.index.alike(phrase)
        )

    @cached_property
    def listed_labels(self) -> list[Label]:
        """The labels that its terms get, of their own or through their types."""
        kinds = {(entry.label, entry.types): entry for entry in self.index.entries}.values()
        labels = (self.labelling.label(entry.names[0], entry) for entry in kinds)
        return list({label.reference: label for label in labels if label}.values())

    @cached_property
    def needs_types(self) -> bool:
        """Whether some term gets its label from the type table."""
        return not all(map(self.labelling.scheme.find, self.index.labels))

    def names_label(self, label: Label) -> bool:
        """Whether some term has this label of its own, and not through its types."""
        return any(self.labelling.label("", Entry((), name)) == label for name in self.index.labels)

    def _spans(self, text: str, places: list[tuple[int, int]]) -> list[Span]:
        spans, readings, name = [], self._readings, self.name
        for start, end in places:
            for label, attributes, concept, term, reason, before, after in readings(text[start:end]):
                if not (before or after):
                    spans.append(Span(start, end, label, (), attributes, concept, name, term, reason))
                elif text.endswith(before, 0, start) and text.startswith(after, end):
                    since, to = start - len(before), end + len(after)
                    spans.append(Span(since, to, label, (), attributes, concept, name, term, reason))
        return spans

    def _find_written(self, words: str) -> tuple[tuple[str, Entry, str, str], ...]:
        """The terms that these words spell, the closest spelling first."""
        found = [(term, entry, *edges(term)) for term, entry in self.index.alike(words)]
        found.sort(key=lambda one: (abs(len(one[0]) - len(words)), one[0] != words))
        return tuple(one for one in found if is_written(one[0], one[2] + words + one[3], self.labelling.language))

    def _find_readings(self, words: str) -> tuple[_Reading, ...]:
        readings: dict[tuple[str, str, str], _Reading] = {}
        for term, entry, before, after in self._find_written(words):
            label = self.labelling.label(term, entry)
            if label and not self.labelling.stops(term, words):
                preferred = entry.names[0]
                reason = f"“{term}” is in {self.name}" + ("" if term == preferred else f", as a name of “{preferred}”")
                attributes = fitting(dict(entry.attributes), label) if entry.attributes else {}
                reading = _Reading(label.reference, attributes, entry.concept, term, reason, before, after)
                readings.setdefault((label.reference, before, after), reading)
        return tuple(readings.values())
