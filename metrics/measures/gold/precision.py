"""Dictionary precision (Moreno et al. 2017): the share of someone's spans that their label's dictionary lists."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from statistics import fmean
from typing import Literal

from msgspec import Struct

from annotator.text.folding import WORD, phrase_key
from annotator.text.span import Span, distinct
from metrics.measures.gold.lexicon import Lexicon
from metrics.measures.gold.votes import Labelled
from metrics.measures.matches import ratio

PRECISE_PERCENT = 80
MOST_EXAMPLES = 3

Phrase = tuple[str, str]  # a label, and the key of some words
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

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.spans + other.spans, self.before + other.before, self.after + other.after, self.errors + other.errors
        )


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
    """Counts spans by annotator, label and condition, and gathers the misses.

    `earlier` is the lexicon without the terms that the reviews added to it.
    """

    def __init__(self, lexicon: Lexicon, reviews: Reviews | None = None, earlier: Lexicon | None = None) -> None:
        self._lexicon, self._reviews, self._earlier = lexicon, reviews or {}, earlier or lexicon
        self._key = cache(phrase_key)
        self._counts: Counter[tuple[int, str, str, bool, bool, bool]] = Counter()
        self._misses: dict[Phrase, Miss] = {}
        self._first_texts: dict[Phrase, str] = {}

    def count(self, number: int, document: Labelled, conditions: Mapping[int, str] | None = None) -> None:
        text, lists = document.text, self._lexicon.lists
        for person, spans in document.spans.items():
            condition = conditions[person] if conditions else ""
            for span in spans:
                if span.label not in self._lexicon.checked:
                    continue
                quote = span.quote(text)
                phrase = span.label, self._key(quote)
                before, after = self._earlier.lists(quote, span.label), lists(quote, span.label)
                review = self._reviews.get(phrase)
                if review is None and not after:
                    self._note_miss(phrase, text, Example(number, span))
                elif review and review.verdict == "near":
                    after = lists(moved_onto(review.term, span, text).quote(text), span.label)
                error = review is not None and review.verdict == "error" and not after
                self._counts[person, span.label, condition, before, after, error] += 1

    def tallies(self) -> dict[tuple[int, str, str], Tally]:
        """By annotator, label and condition."""
        tallies: dict[tuple[int, str, str], Tally] = defaultdict(Tally)
        for (person, label, condition, *flags), n in self._counts.items():
            tallies[person, label, condition] += Tally(n, *(n * flag for flag in flags))
        return dict(tallies)

    def misses(self) -> Iterator[tuple[Phrase, Miss]]:
        for phrase, miss in self._misses.items():
            text, span = self._first_texts[phrase], miss.examples[0].span
            miss.by_rule = self._lexicon.accepts(text, span)
            miss.proposal = "" if miss.by_rule else self._lexicon.near_term(text, span)
            yield phrase, miss

    def _note_miss(self, phrase: Phrase, text: str, example: Example) -> None:
        if (miss := self._misses.get(phrase)) is None:
            miss = self._misses[phrase] = Miss(" ".join(example.span.quote(text).split()), [])
            self._first_texts[phrase] = text
        miss.spans += 1
        if len(miss.examples) < MOST_EXAMPLES and all(known.document != example.document for known in miss.examples):
            miss.examples.append(Example(example.document, example.span.bare()))


def macro(tallies: list[Tally], stage: Literal["before", "after"]) -> float | None:
    """The mean of the cells' precisions, a cell being one annotator's spans of one label."""
    shares = [share for tally in tallies if (share := ratio(getattr(tally, stage), tally.spans)) is not None]
    return fmean(shares) if shares else None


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
