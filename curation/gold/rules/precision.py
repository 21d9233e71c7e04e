"""Dictionary precision (Moreno et al. 2017): the share of someone's spans that their label's dictionary lists."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cache
from operator import add
from statistics import fmean
from typing import Generic, Literal, TypeVar

from msgspec import Struct, structs

from annotator.text.folding import WORD, phrase_key
from annotator.text.span import Span
from curation.gold.rules.dictionary_judge import DictionaryJudge
from curation.gold.rules.votes import MarkedText

MOST_EXAMPLES = 2

Phrase = tuple[str, str]  # a label, and the key of some words
Part = TypeVar("Part", bound=Hashable)  # what the figures are to be had by, such as annotator and batch
Verdict = Literal["gap", "near", "error"]


class Review(Struct, frozen=True):
    """What the lead found a missed phrase to be. `term` is what a near miss should have covered."""

    verdict: Verdict
    term: str = ""


Reviews = Mapping[Phrase, Review]


class Tally(Struct, frozen=True, array_like=True):
    """The counts that dictionary precision is made of. They add."""

    spans: int = 0
    before: int = 0  # listed as they were marked, in the dictionaries as they were
    after: int = 0  # listed once the gaps are filled and the near misses fixed
    errors: int = 0  # marked as human errors
    by_rule: int = 0  # not listed nor reviewed, but a rule finds the phrase

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*map(add, structs.astuple(self), structs.astuple(other)))


class Example(Struct, frozen=True):
    """A place where a missed phrase was marked."""

    document: int
    span: Span


class Miss(Struct):
    """A phrase that its label's dictionary lacks, or lacked until it was reviewed."""

    phrase: str
    examples: list[Example]
    spans: int = 0
    by_rule: bool = False  # a rule finds it, as with a dose
    proposal: str = ""  # the term that it nearly is

    def add(self, document: int, span: Span) -> None:
        self.spans += 1
        if len(self.examples) < MOST_EXAMPLES and all(known.document != document for known in self.examples):
            self.examples.append(Example(document, span.bare()))


class Precision(Generic[Part]):
    """Counts spans by label and part of the work, and gathers the misses.

    `earlier` judges by the dictionaries without the terms that the reviews added to them.
    """

    def __init__(self, dictionaries: DictionaryJudge, reviews: Reviews, earlier: DictionaryJudge) -> None:
        self._dictionaries, self._reviews, self._earlier = dictionaries, reviews, earlier
        self._looked_up = cache(self._look_up)
        self._counts: Counter[tuple[Part, str, bool, bool, bool, bool]] = Counter()
        self.misses: dict[Phrase, Miss] = {}
        self.reviewed: dict[Phrase, Miss] = defaultdict(lambda: Miss("", []))

    def count(self, worksheets: Iterable[tuple[int, str, Part, Sequence[Span]]], *, superseded: bool = False) -> None:
        """Counts the worksheets of a few hundred documents, each given with its document's id and text.

        Superseded work comes last. Its misses have been dealt with, so it adds no spans or examples to them.
        """
        checked, counts = self._dictionaries.checked, self._counts
        new: list[tuple[Miss, str, Span]] = []
        missed = []
        for document, text, part, spans in worksheets:
            for span in spans:
                if (label := span.label) not in checked:
                    continue
                phrase, before, after, review = self._looked_up(span.quote(text), label)
                if review and not superseded:
                    self.reviewed[phrase].add(document, span)
                if review or after:
                    if review and review.verdict == "near":
                        after = self._dictionaries.lists(moved_onto(review.term, span, text).quote(text), label)
                    error = review is not None and review.verdict == "error" and not after
                    counts[part, label, before, after, error, False] += 1
                    continue
                if (miss := self.misses.get(phrase)) is None:
                    miss = self.misses[phrase] = Miss(" ".join(span.quote(text).split()), [])
                    new.append((miss, text, span))
                missed.append((part, label, before, miss))
                if not superseded:
                    miss.add(document, span)
        self._judge(new)
        counts.update((part, label, before, False, False, miss.by_rule) for part, label, before, miss in missed)

    def tallies(self) -> dict[tuple[Part, str], Tally]:
        tallies: dict[tuple[Part, str], Tally] = defaultdict(Tally)
        for (part, label, before, after, error, by_rule), n in self._counts.items():
            tallies[part, label] += Tally(n, n * before, n * after, n * error, n * by_rule)
        return dict(tallies)

    def _look_up(self, quote: str, label: str) -> tuple[Phrase, bool, bool, Review | None]:
        phrase = label, phrase_key(quote)
        return (
            phrase,
            self._earlier.lists(quote, label),
            self._dictionaries.lists(quote, label),
            self._reviews.get(phrase),
        )

    def _judge(self, new: list[tuple[Miss, str, Span]]) -> None:
        """Notes whether a suggestion rule finds each new miss, or which term it nearly is. Rules are slow, so once."""
        for (miss, _, _), found in zip(new, self._dictionaries.accepts([one[1:] for one in new]), strict=True):
            miss.by_rule = found
        others = [one for one in new if not one[0].by_rule]
        for (miss, _, _), term in zip(others, self._dictionaries.near_terms([one[1:] for one in others]), strict=True):
            miss.proposal = term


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


def with_fixes(document: MarkedText, reviews: Reviews) -> MarkedText:
    """A copy of the document in which the near misses are fixed."""

    def fixed(span: Span) -> Span:
        review = reviews.get((span.label, phrase_key(span.quote(document.text))))
        return moved_onto(review.term, span, document.text) if review and review.verdict == "near" else span

    if not reviews:
        return document
    return MarkedText.of(
        document.text, {person: document.work_of(person).map_spans(fixed) for person in document.spans}
    )
