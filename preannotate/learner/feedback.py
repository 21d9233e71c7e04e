"""What people did with the static suggestions that they were shown. Nothing else lets the learner overrule a source."""

from collections.abc import Container, Iterable

from msgspec import Struct, field

from annotator.text import Span
from preannotate.learner.memory import KEPT, LEFT, Sightings
from preannotate.learner.prepared import PreparedDocument, TokenSpan, origin

TRUSTED = 0.9  # a static source that people keep this often is not second-guessed
ENOUGH_FOR_A_SOURCE, ENOUGH_FOR_A_PHRASE = 3, 2  # removals; fewer may be slips


class SourceFeedback(Struct):
    """Whether static suggestions were kept or removed, for each source and for each of its phrases."""

    sources: Sightings = field(default_factory=Sightings)  # a sighting holds an outcome for each phrase of a document
    phrases: Sightings = field(default_factory=Sightings)

    def anonymous(self) -> "SourceFeedback":
        return SourceFeedback(self.sources.anonymous(), self.phrases.anonymous())

    def is_new(self, doc: PreparedDocument, span: Span) -> bool:
        """Whether nobody has yet been shown this phrase from this source."""
        return not self.phrases.record(_phrase_key(doc, span)).seen

    def rejects(self, doc: PreparedDocument, span: Span) -> bool:
        """Whether people have mostly removed this phrase where this source suggested it."""
        record = self.phrases.record(_phrase_key(doc, span))
        return record.count(LEFT) >= ENOUGH_FOR_A_PHRASE and record.speaks_against(KEPT)

    def doubts(self, doc: PreparedDocument, span: Span) -> bool:
        """Whether people have removed too much of what the span's source suggested since it last changed."""
        record = self.sources.record(_source_key(doc, span))
        kept, removed = record.count(KEPT), record.count(LEFT)
        return removed >= ENOUGH_FOR_A_SOURCE and kept < TRUSTED * (kept + removed)

    def learn(self, doc: PreparedDocument, shown: Iterable[Span], gold: Container[TokenSpan]) -> None:
        placed = doc.placed(shown)
        mentions: dict[str, list[tuple[str, ...]]] = {}
        by_source: dict[str, dict[str, str]] = {}
        for candidate, span in placed.items():
            phrase, outcome = _phrase_key(doc, span), KEPT if candidate in gold else LEFT
            mentions.setdefault(phrase, []).append((outcome,))
            # Of a doubted source people see only the learner's pick, which would flatter it.
            if not self.doubts(doc, span) and not self.phrases.record(phrase).speaks_against(KEPT):
                by_source.setdefault(_source_key(doc, span), {}).setdefault(phrase, outcome)
        self.phrases.add(doc.id, mentions)
        self.sources.add(doc.id, {source: [tuple(own.values())] for source, own in by_source.items()})
        self.phrases.trim()
        self.sources.trim()

    def forget(self, doc: PreparedDocument) -> None:
        self.phrases.forget(doc.id, {_phrase_key(doc, span) for span in doc.static})
        self.sources.forget(doc.id, {_source_key(doc, span) for span in doc.static})


def _source_key(doc: PreparedDocument, span: Span) -> str:
    return f"{origin(span)}\t{doc.pipeline.version_behind(span)}"


def _phrase_key(doc: PreparedDocument, span: Span) -> str:
    return f"{origin(span)}\t{span.concept}\t{doc.tokens.key(*doc.tokens.place(span.start, span.end))}"
