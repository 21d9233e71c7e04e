"""A project's linker: ids for its suggestions, and candidates for a person's spans."""

from collections.abc import Mapping, Sequence

from annotator.models import Condition, Project, StoredDocument, Worksheet
from annotator.text import Span
from preannotate.concepts.answers import Candidates, OfferedConcept
from preannotate.concepts.building import Missing, ready
from preannotate.concepts.choices import StoredChoices, for_linker
from preannotate.concepts.describing import describe, names_in
from preannotate.concepts.indexes import Library, distinct
from preannotate.learning.examples import learning_of
from preannotate.linker.filling import relinked, stated_ids
from preannotate.linker.linker import Candidate, Linker
from preannotate.models.learning import Mode
from preannotate.pipeline import Pipeline
from preannotate.vocabularies.index import Index

OFFERED = 5  # candidates for a span


class Linking:
    """Gives the spans of these documents the ids that their labels take. For a job: it builds what it lacks."""

    def __init__(self, project: Project, pipeline: Pipeline, documents: Sequence[StoredDocument]) -> None:
        library, self._scheme, self._pipeline = Library(project), project.scheme, pipeline
        indexes = {label.id: library.of(label).linking for label in project.scheme.span_labels if label.concept_ids}
        self._linker = _linker(project, indexes, documents)

    def __call__(self, document: StoredDocument, sourced: Sequence[Span], spans: Sequence[Span]) -> tuple[Span, ...]:
        """An id stays if the document came with it, or if a source stated it among the `sourced` spans."""
        given = {span.key: span.concept for span in self._scheme.resolved(document.given).spans if span.concept}
        return relinked(self._linker, for_linker(document, spans), stated_ids(self._pipeline, sourced) | given)


def candidates_for(project: Project, sheet: Worksheet, spans: Sequence[Span], wanted: Sequence[int]) -> Candidates:
    """For some of a worksheet's spans, as its page has them. One that has an id is ranked as if it had none."""
    scheme, library = project.scheme, Library(project)
    spans = list(map(scheme.with_todays_ids, spans))
    labels = {spans[at].label for at in wanted if sheet.condition == Condition.ASSISTED}
    own = {
        label.id: ready(project, library.of(label).linking)
        for label in scheme.span_labels
        if label.id in labels and (label.concept_ids or label.vocabularies)
    }
    indexes = {id: built for id, (built, is_missing) in own.items() if not is_missing}
    others, is_preparing = ready(project, library.all)
    everything = distinct(*indexes.values(), others)
    try:
        ranked = _ranked(
            _linker(project, indexes, [sheet.document]),
            sheet.document,
            spans,
            [at for at in wanted if spans[at].label in indexes],
        )
        offered = [
            [
                OfferedConcept(one.concept, score=one.score, sure=one.is_sure, reason=one.reason)
                for one in some[:OFFERED]
            ]
            for some in (ranked.get(at, []) for at in wanted)
        ]
        describe(everything, [one for some in offered for one in some])
        names = names_in(everything, (id for span in spans for id in span.concepts))
    except Missing:
        return Candidates([[] for _ in wanted], {}, True)
    return Candidates(offered, names, is_preparing or len(indexes) < len(own))


def _ranked(
    linker: Linker, stored: StoredDocument, spans: Sequence[Span], wanted: Sequence[int]
) -> dict[int, list[Candidate]]:
    """Spans without an id first, so that they follow the others. No id vouches for itself, nor does a doubted one."""
    ranked: dict[int, list[Candidate]] = {}
    for has_id in (False, True):
        if asked := {at for at in wanted if bool(spans[at].concept) == has_id}:
            # The others without an id are left out: each would cost as much as one that is wanted.
            taken = [at for at, span in enumerate(spans) if at in asked or (span.concept and not span.doubt)]
            seen = [spans[at].key_only() if at in asked else spans[at] for at in taken]
            found = zip(taken, linker.rank_all(for_linker(stored, seen)), strict=True)
            ranked |= {at: candidates for at, candidates in found if at in asked}
    return ranked


def _linker(project: Project, indexes: Mapping[str, Sequence[Index]], documents: Sequence[StoredDocument]) -> Linker:
    return Linker(indexes, None if learning_of(project).mode == Mode.OFF else StoredChoices(project, documents))
