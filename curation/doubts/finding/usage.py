"""How a corpus labels each phrase: everywhere, in one spelling, beside one word, and in one stretch of the corpus."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from copy import copy
from typing import NamedTuple

from annotator.text import Document, Span
from annotator.text.concepts import agreement_key
from preannotate.learner.prepared import TokenSpan
from preannotate.learner.tokens import Place, Tokens, openings

Reading = tuple[TokenSpan, ...]  # all the spans on a phrase, in tokens from its start. Empty where it is unmarked
View = tuple[str, str, object]  # a phrase's key, a kind of likeness, and what the mentions that are so alike share

STRETCH = 600  # characters. A corpus of sentences mostly keeps those of one text together
_HANGS_ON = re.compile(r"\S*\w")


class TokenisedText:
    """A document in tokens, with its spans. `offset` is how many characters of the corpus come before it.

    `whole_words` says that the corpus never labels a part of what stands between two spaces, as in "London-based".
    """

    def __init__(self, document: Document, offset: int, whole_words: bool = False) -> None:
        self._whole_words = whole_words
        self.document, self.stretch, self.tokens = document, offset // STRETCH, Tokens(document.text)
        self.spans: dict[TokenSpan, Span] = {}
        self._on: dict[int, list[TokenSpan]] = {}  # by token
        self._openers = {first for first, _ in self.tokens.passages}
        for span in document.spans:
            first, stop = self.tokens.place(span.start, span.end)
            if first < stop:
                self.spans[first, stop, span.label] = span
                for at in range(first, stop):
                    self._on.setdefault(at, []).append((first, stop, span.label))

    def touching(self, place: Place) -> list[Span]:
        return [self.spans[span] for span in self._over(place)]

    def _over(self, place: Place) -> set[TokenSpan]:
        return {span for at in range(*place) for span in self._on.get(at, ())}

    def is_in_compound(self, place: Place) -> bool:
        """Whether further letters or digits hang on to it, perhaps after a sign."""
        (start, end), text = self.tokens.offsets(*place), self.document.text
        return bool(_HANGS_ON.match(text[max(0, start - 3) : start][::-1]) or _HANGS_ON.match(text[end : end + 3]))

    def can_be_span(self, place: Place) -> bool:
        return not (self._whole_words and self.is_in_compound(place))

    def reading(self, place: Place) -> Reading | None:
        """None where it is part of a longer span or word, which says nothing about the phrase itself."""
        (first, stop), on = place, self._over(place)
        if not on:
            return () if self.can_be_span(place) else None
        if any(span[0] < first or stop < span[1] or self.spans[span].fragments for span in on):
            return None
        return moved(on, -first)

    def views(self, place: Place) -> dict[str, View]:
        (first, stop), key, words = place, self.tokens.key(*place), self.tokens.keys
        shared = {
            "phrase": "",
            "spelling": " ".join(self.tokens.words[first:stop]),
            "left": words[first - 1] if first else "",
            "right": words[stop] if stop < len(words) else "",
            "capital": None if first in self._openers else self.tokens.words[first][0].isupper(),
        }
        return {name: (key, name, value) for name, value in shared.items()}

    def in_other_case(self, place: Place) -> View:
        """The mentions with a capital where this has none, or the reverse. A sentence's first word tells nothing."""
        key, name, capital = self.views(place)["capital"]
        return key, name, capital if capital is None else not capital

    def labels_of_long_form(self, place: Place) -> set[str] | None:
        """For an abbreviation that this document defines: the labels on the last word of what it stands for."""
        definition = self.tokens.definitions.get(self.tokens.key(*place))
        return definition and {label for *_, label in self._on.get(definition.long[1] - 1, ())}

    def nearby(self, place: Place) -> list[View]:
        """Its own stretch, and those before and after it."""
        return [(self.tokens.key(*place), "nearby", self.stretch + by) for by in (0, -1, 1)]


class Votes(NamedTuple):
    """How many other mentions are labelled as a fix proposes, as the place is now, and in any third way."""

    proposed: int = 0
    present: int = 0
    other: int = 0

    @classmethod
    def of(cls, counts: Mapping, proposed: object, present: object) -> "Votes":
        """The counts include the place itself."""
        agreeing, same = counts.get(proposed, 0), max(counts.get(present, 0), 1)
        return cls(agreeing, same - 1, max(0, sum(counts.values()) - agreeing - same))


class Usage:
    """Counts readings by view. A document votes once for each, but `nearby` counts mentions."""

    def __init__(self, keys: Collection[str], views: Collection[View] | None = None) -> None:
        """Without `views`, it counts each phrase and spelling."""
        self._keys, self._openings, self._views = keys, openings(keys), views
        self.counts: dict[View, Counter[Reading]] = {}

    def mentions(self, text: TokenisedText) -> Iterator[tuple[Place, Reading]]:
        for place, _ in text.tokens.find(self._keys, self._openings):
            if (reading := text.reading(place)) is not None:
                yield place, reading

    def add(self, text: TokenisedText) -> None:
        once: dict[tuple[View, Reading], None] = {}  # in order, so that ties fall alike in every run
        each = []
        for place, reading in self.mentions(text):
            once |= {(view, reading): None for view in text.views(place).values()}
            each.append((text.nearby(place)[0], reading))
        for view, reading in (*once, *each):
            if view[1] in ("phrase", "spelling") if self._views is None else view in self._views:
                self.counts.setdefault(view, Counter())[reading] += 1

    def within(self, text: TokenisedText) -> "Usage":
        """The same counts, of that document alone."""
        own = copy(self)
        own.counts = {}
        own.add(text)
        return own

    def of(self, *views: View) -> Counter[Reading]:
        found = [self.counts[view] for view in views if view in self.counts]
        return found[0] if len(found) == 1 else sum(found, Counter())


class ConceptUsage:
    """How many documents give a phrase, under a label, each concept."""

    def __init__(self) -> None:
        self._counts: dict[tuple[str, str], Counter[str]] = {}
        self.spelled: dict[str, str] = {}  # by what a concept is compared by

    def add(self, text: TokenisedText) -> None:
        linked = {
            (text.tokens.key(first, stop), label, agreement_key(span.concept)): span.concept
            for (first, stop, label), span in text.spans.items()
            if span.concept and not span.fragments
        }
        for (key, label, concept), spelling in linked.items():
            self._counts.setdefault((key, label), Counter())[concept] += 1
            self.spelled.setdefault(concept, spelling)

    def of(self, key: str, label: str) -> Counter[str]:
        return self._counts.get((key, label), Counter())

    def usual(self, key: str, label: str) -> str:
        return next((self.spelled[concept] for concept, _ in self.of(key, label).most_common(1)), "")


def moved(spans: Iterable[TokenSpan], by: int) -> Reading:
    return tuple(sorted((first + by, stop + by, label) for first, stop, label in spans))
