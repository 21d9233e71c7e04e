"""Dictionary precision (Moreno et al. 2017): the share of someone's spans that their label's dictionary lists."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from operator import add
from statistics import fmean
from typing import Literal

from msgspec import Struct, structs

from annotator.text.folding import WORD, phrase_key
from annotator.text.span import Span, distinct
from metrics.measures.gold.lexicon import Lexicon
from metrics.measures.gold.votes import Labelled

MOST_EXAMPLES = 2

Phrase = tuple[str, str]  # a label, and the key of some words
Part = tuple[int | str, ...]  # whatever else the figures are to be had by, such as batch and condition
Verdict = Literal["gap", "near", "error"]


class Review(Struct, frozen=True):
    """What the lead found a missed phrase to be. `term` is what a near miss should have covered."""

    verdict: Verdict
    term: str = ""


Reviews = Mapping[Phrase, Review]


class Tally(Struct, frozen=True, array_like=True):
    """Counts that add."""

    spans: int = 0
    before: int = 0  # listed as they were marked, in the dictionaries as they were
    after: int = 0  # listed once the gaps are filled and the near misses fixed
    errors: int = 0  # marked as human errors
    by_rule: int = 0  # not listed nor reviewed, but a rule finds the phrase

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*map(add, structs.astuple(self), structs.astuple(other)))


class Example(Struct, frozen=True):
    document: int
    span: Span


class Miss(Struct):
    """A phrase that its label's dictionary lacks, and that nobody has reviewed."""

    phrase: str
    examples: list[Example]
    spans: int = 0
    by_rule: bool = False  # a rule finds it, as with a dose
    proposal: str = ""  # the term that it nearly is


class Precision:
    """Counts spans by annotator, label and part of the work, and gathers the misses.

    `earlier` is the lexicon without the terms that the reviews added to it.
    """

    def __init__(self, lexicon: Lexicon, reviews: Reviews, earlier: Lexicon) -> None:
        self._lexicon, self._reviews, self._earlier = lexicon, reviews, earlier
        self._key = cache(phrase_key)
        self._counts: Counter[tuple[int, str, Part, bool, bool, bool, bool]] = Counter()
        self.misses: dict[Phrase, Miss] = {}

    def count(self, number: int, document: Labelled, parts: Mapping[int, Part]) -> None:
        text, lists = document.text, self._lexicon.lists
        for person, spans in document.spans.items():
            for span in (span for span in spans if span.label in self._lexicon.checked):
                quote = span.quote(text)
                phrase = span.label, self._key(quote)
                before, after = self._earlier.lists(quote, span.label), lists(quote, span.label)
                review, by_rule = self._reviews.get(phrase), False
                if review is None and not after:
                    by_rule = self._note_miss(phrase, number, text, span).by_rule
                elif review and review.verdict == "near":
                    after = lists(moved_onto(review.term, span, text).quote(text), span.label)
                error = review is not None and review.verdict == "error" and not after
                self._counts[person, span.label, parts[person], before, after, error, by_rule] += 1

    def tallies(self) -> dict[tuple[int, str, Part], Tally]:
        tallies: dict[tuple[int, str, Part], Tally] = defaultdict(Tally)
        for (person, label, part, *flags), n in self._counts.items():
            tallies[person, label, part] += Tally(n, *(n * flag for flag in flags))
        return dict(tallies)

    def _note_miss(self, phrase: Phrase, number: int, text: str, span: Span) -> Miss:
        """Rules are costly to run, so a phrase is judged where it is first met."""
        if (miss := self.misses.get(phrase)) is None:
            by_rule = self._lexicon.accepts(text, span)
            proposal = "" if by_rule else self._lexicon.near_term(text, span)
            miss = self.misses[phrase] = Miss(" ".join(span.quote(text).split()), [], 0, by_rule, proposal)
        miss.spans += 1
        if len(miss.examples) < MOST_EXAMPLES and all(known.document != number for known in miss.examples):
            miss.examples.append(Example(number, span.bare()))
        return miss


def macro(cells: Iterable[tuple[int, int]]) -> float:
    """The mean precision of the cells, each being one annotator's listed spans of one label, and all of them."""
    return fmean(listed / spans for listed, spans in cells)


def moved_onto(term: str, span: Span, text: str) -> Span:
    """The span on the nearest place where the term's words overlap it, or as it is if there is none."""
    wanted, reach = phrase_key(term), 2 * len(term) + 1
    words = [found.span() for found in WORD.finditer(text, max(0, span.start - reach), span.end + reach)]
    places = [
        (abs(start - span.start) + abs(end - span.end), start, end)
        for (start, _), (_, end) in zip(words, words[max(0, len(wanted.split()) - 1) :], strict=False)
        if start < span.end and span.start < end and phrase_key(text[start:end]) == wanted
    ]
    if span.fragments or not places:
        return span
    _, start, end = min(places)
    return span.replace(start=start, end=end)


def with_fixes(document: Labelled, reviews: Reviews) -> Labelled:
    """A copy of the document in which the near misses are fixed."""

    def fixed(span: Span) -> Span:
        review = reviews.get((span.label, phrase_key(span.quote(document.text))))
        return moved_onto(review.term, span, document.text) if review and review.verdict == "near" else span

    if not reviews:
        return document
    return Labelled(document.text, {person: distinct(map(fixed, own)) for person, own in document.spans.items()})
