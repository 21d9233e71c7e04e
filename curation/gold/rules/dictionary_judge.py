"""The dictionaries as a judge of spans."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from itertools import chain

from annotator.text import Scheme, Span
from preannotate.pipeline import Pipeline
from preannotate.sources.dictionary import TermMatch

NEAR = 4  # characters: a cut word's ending, or an article with its space
InTexts = Sequence[tuple[str, Span]]  # spans, each with its text


class DictionaryJudge:
    """Says whether a pipeline's dictionaries list a phrase under a label, or its suggestion rules find it.

    Labels are given as spans carry them. A corpus repeats its phrases, so `lists` looks each up once.
    """

    def __init__(self, pipeline: Pipeline, scheme: Scheme) -> None:
        self._pipeline, self._scheme = pipeline, scheme
        self._names = {label.reference: label.name for label in scheme.span_labels}
        # A command may be given another scheme than the pipeline's.
        self._references = {
            own: label.reference if (label := pipeline.scheme.find(name)) else own for own, name in self._names.items()
        }
        self.lists = cache(self._lists)

    @cached_property
    def checked(self) -> frozenset[str]:
        """The labels that have a dictionary and are to be checked against it."""
        wanted = (label for label in self._scheme.span_labels if label.dictionary_check)
        return frozenset(label.reference for label in wanted if self._pipeline.has_terms(label.name))

    def _lists(self, phrase: str, label: str) -> bool:
        return self._pipeline.lists(phrase, self._names[label])

    def accepts(self, spans: InTexts) -> list[bool]:
        """For each span, whether a dictionary lists it, or a suggestion rule finds just this span."""
        listed = [self.lists(span.quote(text), span.label) for text, span in spans]
        labels = defaultdict(set)
        for (text, span), is_listed in zip(spans, listed, strict=True):
            if not is_listed:
                labels[text].add(self._references[span.label])
        found = self._pipeline.found_by_rules(labels)
        return [
            is_listed or span.pieces in found.get((text, self._references[span.label]), ())
            for (text, span), is_listed in zip(spans, listed, strict=True)
        ]

    def near_terms(self, spans: InTexts) -> list[str]:
        """For each span, the listed words that it would cover if its ends moved by a few characters, or nothing."""
        starts = [max(0, span.start - NEAR - 1) for _, span in spans]
        texts = [text[start : span.end + NEAR + 1] for (text, span), start in zip(spans, starts, strict=True)]
        by_dictionary = [dictionary.matches(texts) for dictionary in self._pipeline.dictionaries]
        return [
            "" if span.fragments else self._nearest(span.shifted(-start), text, chain(*matches))
            for (_, span), start, text, *matches in zip(spans, starts, texts, *by_dictionary, strict=True)
        ]

    def _nearest(self, span: Span, text: str, matches: Iterable[TermMatch]) -> str:
        near = [
            (distance, text[match.start : match.end])
            for match in matches
            if (distance := abs(match.start - span.start) + abs(match.end - span.end)) <= NEAR
            and span.overlaps(Span(match.start, match.end, ""))
        ]
        return min((found for found in near if self.lists(found[1], span.label)), default=(0, ""))[1]
