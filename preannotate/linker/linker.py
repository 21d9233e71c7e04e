"""Ranks a span's concepts, and fills in a document's ids."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from annotator.text import Document, Span
from annotator.text.concepts import concept_key
from annotator.text.span import NO_CONCEPT
from preannotate.linker.choices import Choices, Memory
from preannotate.linker.evidence import Evidence, Found, Gatherer
from preannotate.linker.mentions import Mention, Mentions
from preannotate.vocabularies.index import Index

SURE = 0.9
LIKELY = 0.5  # from here on, a guess counts among the document's concepts
MOST = 10
Context = dict[str, list[Mention]]  # the document's concepts, each with its mentions


class Candidate(NamedTuple):
    concept: str  # an id, several joined by "|", or NIL
    score: float  # the chance that it is right
    reason: str

    @property
    def is_sure(self) -> bool:
        """Whether it may be filled in without a sign of doubt."""
        return self.score >= SURE


class Linker:
    """It loads no model, so a request can make its own. `indexes` has the vocabularies of each span label."""

    def __init__(self, indexes: Mapping[str, Sequence[Index]], choices: Choices | None = None) -> None:
        self._indexes, self._choices = indexes, choices or Memory()
        self._gatherers: dict[str, Gatherer] = {}
        self.labels = indexes.keys()

    def rank(self, document: Document, span: Span) -> list[Candidate]:
        """The best first. The document holds this person's spans, and the span need not be among them yet."""
        others = [one for one in document.spans if one.key != span.key]
        document = document.replace(spans=(*others, span.key_only()))
        [(mention, found)] = self.evidence(document, document.spans[-1:])
        return _ranked(mention, found)

    def rank_all(self, document: Document) -> list[list[Candidate]]:
        """For each of the document's spans. One that has an id already gets no candidates."""
        weighed = self.evidence(document, [span for span in document.spans if not span.concept])
        ranked = {mention: _ranked(mention, found) for mention, found in dict(weighed).items()}
        in_turn = (ranked[mention] for mention, _ in weighed)
        return [[] if span.concept else next(in_turn) for span in document.spans]

    def evidence(self, document: Document, spans: Sequence[Span]) -> list[tuple[Mention, Found]]:
        """What speaks for each concept of each of these spans."""
        reader = Mentions(document)
        mentions = list(map(reader.of, spans))
        found = {mention: self._gather(mention, document.id) for mention in dict.fromkeys(mentions)}
        given = dict.fromkeys((reader.of(span), concept_key(span.concept)) for span in document.spans if span.concept)
        guessed = [
            (one, best.concept) for one in found for best in _ranked(one, found[one])[:1] if best.score >= LIKELY
        ]
        context: dict[str, Context] = defaultdict(dict)  # by label
        for mention, concept in dict.fromkeys([*given, *guessed]):
            if concept != NO_CONCEPT and mention.words:
                context[mention.label].setdefault(concept, []).append(mention)
        beside = {pair for one, other in reader.pairs() for pair in ((one, other), (other, one))}
        for mention, own in found.items():
            if mention.words:
                self._add_context(mention, own, context[mention.label], beside)
                for concept in (
                    concept for other, concept in given if (other.label, other.words) == (mention.label, mention.words)
                ):
                    own[concept].add("same_here", 1.0, "the same words have it elsewhere in this document")
        return [(mention, found[mention]) for mention in mentions]

    def _add_context(
        self, mention: Mention, found: Found, context: Context, beside: set[tuple[Mention, Mention]]
    ) -> None:
        for concept, mentions in context.items():
            for other in (other for other in mentions if other.words != mention.words):
                found[concept].add("here", 1.0, "this document mentions it elsewhere")
                if mention.may_abbreviate(other):
                    found[concept].add("abbreviated_here", 1.0, "it may be short for another mention in this document")
                if (mention, other) in beside:
                    found[concept].add("beside", 1.0, "the mention next to it has this concept")

    def _gather(self, mention: Mention, without: str) -> Found:
        return self._gatherer(mention.label).gather(mention, without) if mention.words else Found(Evidence)

    def _gatherer(self, label: str) -> Gatherer:
        if label not in self._gatherers:
            self._gatherers[label] = Gatherer(self._indexes.get(label, ()), self._choices)
        return self._gatherers[label]


def _ranked(mention: Mention, found: Found) -> list[Candidate]:
    """A softmax over the concepts and over "none of these", so that a lone poor candidate is still doubted."""
    odds = {concept: evidence.odds for concept, evidence in found.items() if evidence.reason}
    total = 1 + math.fsum(odds.values())
    best = sorted(odds, key=lambda concept: (-odds[concept], concept))[:MOST]
    return [Candidate(concept, round(odds[concept] / total, 3), _reason(mention, found[concept])) for concept in best]


def _reason(mention: Mention, evidence: Evidence) -> str:
    reason = evidence.reason
    return f"read as “{mention.long_form}”; {reason}" if mention.long_form else reason
