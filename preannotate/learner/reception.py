"""What people did with the static suggestions that they were shown. Nothing else lets the learner overrule a source."""

from collections.abc import Container, Iterable

from msgspec import Struct, field

from annotator.text import Span
from preannotate.learner.case import Case, Labelled, origin
from preannotate.learner.memory import KEPT, LEFT, Sightings

TRUSTED = 0.9  # a static source that people keep this often is not second-guessed
ENOUGH_FOR_A_SOURCE, ENOUGH_FOR_A_PHRASE = 3, 2  # removals; fewer may be slips


class Reception(Struct):
    sources: Sightings = field(default_factory=Sightings)  # a sighting holds an outcome for each phrase of a document
    phrases: Sightings = field(default_factory=Sightings)

    def is_new(self, case: Case, span: Span) -> bool:
        """Whether nobody has yet been shown this phrase from this source."""
        return not self.phrases.record(_phrase_key(case, span)).seen

    def rejects(self, case: Case, span: Span) -> bool:
        """Whether people have mostly removed this phrase where this source suggested it."""
        record = self.phrases.record(_phrase_key(case, span))
        return record.count(LEFT) >= ENOUGH_FOR_A_PHRASE and record.speaks_against(KEPT)

    def doubts(self, case: Case, span: Span) -> bool:
        """Whether people have removed too much of what the span's source suggested since it last changed."""
        record = self.sources.record(_source_key(case, span))
        kept, removed = record.count(KEPT), record.count(LEFT)
        return removed >= ENOUGH_FOR_A_SOURCE and kept < TRUSTED * (kept + removed)

    def learn(self, case: Case, shown: Iterable[Span], gold: Container[Labelled]) -> None:
        placed = case.placed(shown)
        mentions: dict[str, list[tuple[str, ...]]] = {}
        by_source: dict[str, dict[str, str]] = {}
        for candidate, span in placed.items():
            phrase, outcome = _phrase_key(case, span), KEPT if candidate in gold else LEFT
            mentions.setdefault(phrase, []).append((outcome,))
            # Of a doubted source people see only the learner's pick, which would flatter it.
            if not self.doubts(case, span) and not self.phrases.record(phrase).speaks_against(KEPT):
                by_source.setdefault(_source_key(case, span), {}).setdefault(phrase, outcome)
        self.phrases.add(case.document.id, mentions)
        self.sources.add(case.document.id, {source: [tuple(own.values())] for source, own in by_source.items()})
        self.phrases.trim()
        self.sources.trim()

    def forget(self, case: Case) -> None:
        self.phrases.forget(case.document.id, {_phrase_key(case, span) for span in case.static})
        self.sources.forget(case.document.id, {_source_key(case, span) for span in case.static})


def _source_key(case: Case, span: Span) -> str:
    return f"{origin(span)}\t{case.pipeline.version_behind(span)}"


def _phrase_key(case: Case, span: Span) -> str:
    return f"{origin(span)}\t{span.concept}\t{case.tokens.key(*case.tokens.place(span.start, span.end))}"
