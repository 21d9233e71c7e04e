"""The places of a document that the rest of the corpus, or the learner, would label otherwise."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from annotator.text import Span
from annotator.text.concepts import agreement_key
from annotator.text.overlaps import clusters
from curation.doubts.finding.doubt import Kind
from curation.doubts.finding.folds import Probabilities
from curation.doubts.finding.usage import ConceptUsage, Reading, TokenisedText, Usage, Votes, moved
from preannotate.learner.tokens import Place

PROPOSED = 0.3  # the learner proposes the spans that are likelier than this


class Suspect(NamedTuple):
    place: Place
    present: Reading
    proposed: Reading

    @property
    def removed(self) -> Reading:
        """In tokens from the document's start, as `added` is."""
        return moved(set(self.present) - set(self.proposed), self.place[0])

    @property
    def added(self) -> Reading:
        return moved(set(self.proposed) - set(self.present), self.place[0])

    @property
    def kind(self) -> Kind:
        removed, added = self.removed, self.added
        if not (removed or added):
            return "word"
        if not (removed and added):
            return "remove" if removed else "add"
        if len(removed) != len(added):
            return "join" if len(removed) > len(added) else "split"
        if [span[:2] for span in removed] == [span[:2] for span in added]:
            return "relabel"
        before, after = (sum(stop - first for first, stop, _ in side) for side in (removed, added))
        return "lengthen" if after > before else "shorten"


def by_usage(text: TokenisedText, usage: Usage) -> Iterator[Suspect]:
    """Mentions that differ from most others: of the phrase, in this spelling, or in this document."""
    mentions = list(usage.mentions(text))
    here: dict[str, Counter[Reading]] = {}
    for place, reading in mentions:
        here.setdefault(text.tokens.key(*place), Counter())[reading] += 1
    for place, reading in mentions:
        views = text.views(place)
        for counts in (usage.of(views["phrase"]), usage.of(views["spelling"]), here[text.tokens.key(*place)]):
            for other, count in counts.most_common(2):
                if other != reading and count >= counts[reading]:
                    yield Suspect(place, reading, other)


def by_learner(text: TokenisedText, probabilities: Probabilities) -> Iterator[Suspect]:
    """Where its likeliest spans differ from the document's. That it misses a span is no doubt: rare is not wrong."""
    chosen, taken = set(), set[int]()
    for span in sorted(probabilities, key=lambda span: -probabilities[span][0]):
        if probabilities[span][0] > PROPOSED and taken.isdisjoint(range(*span[:2])):
            chosen.add(span)
            taken.update(range(*span[:2]))
    differing = sorted(chosen.symmetric_difference(text.spans))
    for cluster in clusters([Span(*span) for span in differing]):
        spans = {differing[at] for at in cluster}
        first, stop = min(span[0] for span in spans), max(span[1] for span in spans)
        if spans & chosen and (present := text.reading((first, stop))) is not None:
            yield Suspect((first, stop), present, moved(spans.symmetric_difference(moved(present, first)), -first))


def cutting_words(text: TokenisedText) -> Iterator[Suspect]:
    """Spans that begin or end between two letters of a word."""
    for (first, stop, label), span in text.spans.items():
        start, end = text.tokens.offsets(first, stop)
        if (start < span.start or span.end < end) and text.reading((first, stop)) == ((0, stop - first, label),):
            yield Suspect((first, stop), *[((0, stop - first, label),)] * 2)


class OddConcept(NamedTuple):
    span: Span
    key: str
    proposed: str
    elsewhere: Votes  # of other documents
    here: Votes  # of this document's other mentions


def odd_concepts(text: TokenisedText, usage: ConceptUsage) -> Iterator[OddConcept]:
    """Spans whose phrase mostly has another id. An abbreviation means what its own document says."""
    linked: dict[tuple[str, str], list[Span]] = {}
    for (first, stop, label), span in text.spans.items():
        if span.concept and not span.fragments:
            linked.setdefault((text.tokens.key(first, stop), label), []).append(span)
    for (key, label), spans in linked.items():
        here = Counter(agreement_key(span.concept) for span in spans)
        elsewhere = usage.of(key, label) - Counter(list(here))
        if key in text.tokens.definitions:
            elsewhere.clear()
        for span in spans:
            own = agreement_key(span.concept)
            for usual in {concept for counts in (elsewhere, here) for concept, _ in counts.most_common(1)} - {own}:
                votes = Votes.of(elsewhere + Counter([own]), usual, own), Votes.of(here, usual, own)
                yield OddConcept(span, key, usage.spelled[usual], *votes)
