"""The dictionaries as a judge of spans."""

from functools import cache, cached_property

from annotator.text import Scheme, Span
from preannotate.pipeline import Pipeline

NEAR = 4  # characters: a cut word's ending, or an article with its space


class Lexicon:
    """Labels are given as spans carry them. A corpus repeats its phrases, so each is looked up once."""

    def __init__(self, pipeline: Pipeline, scheme: Scheme) -> None:
        self._pipeline, self._scheme = pipeline, scheme
        self._names = {label.reference: label.name for label in scheme.active}
        self.lists = cache(self._lists)

    @cached_property
    def checked(self) -> frozenset[str]:
        """The labels that have a dictionary and are to be checked against it."""
        wanted = (label for label in self._scheme.active if label.dictionary_check)
        return frozenset(label.reference for label in wanted if self._pipeline.has_terms(label.name))

    def _lists(self, phrase: str, label: str) -> bool:
        return self._pipeline.lists(phrase, self._names[label])

    def accepts(self, text: str, span: Span) -> bool:
        """Whether a dictionary lists the span, or a rule finds just this span."""
        return self._pipeline.accepts(text, span, self._names[span.label])

    def near_term(self, text: str, span: Span) -> str:
        """The listed words that the span would cover if its ends moved by a few characters, or nothing."""
        if span.fragments:
            return ""
        since = max(0, span.start - NEAR - 1)
        around = text[since : span.end + NEAR + 1]
        near = [
            (distance, around[match.start : match.end])
            for match in self._pipeline.matches(around)
            if (distance := abs(since + match.start - span.start) + abs(since + match.end - span.end)) <= NEAR
            and span.overlaps(Span(since + match.start, since + match.end, ""))
        ]
        return min((found for found in near if self.lists(found[1], span.label)), default=(0, ""))[1]
