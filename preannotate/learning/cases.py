"""What the learner starts from: the static suggestions, with what outside models have answered."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from django.db.models import F

from annotator.models import Project, StoredDocument
from annotator.text import Span
from annotator.text.annotations import NOTHING
from preannotate.learner import LEARNER
from preannotate.learner.case import Case, Labels, among
from preannotate.models.learning import Answer, Lesson, StaticSuggestions
from preannotate.pipeline import Pipeline

Suggested = list[tuple[Span, ...]]


def with_answers(
    project: Project, pipeline: Pipeline, stored: Sequence[StoredDocument], static: Suggested
) -> Suggested:
    models = {model.id: model for model in project.outside_models.filter(enabled=True)}
    if not models:
        return static
    ranks: dict[int, tuple[list[Span], list[Span]]] = defaultdict(lambda: ([], []))
    answers = Answer.objects.filter(model__in=list(models), document__in=stored, revision=F("model__revision"))
    for answer in answers.order_by("model"):
        above, below = ranks[answer.document_id]
        (above if models[answer.model_id].overrules else below).extend(pipeline.scheme.resolved_spans(answer.spans))
    settled = []
    for one, own in zip(stored, static, strict=True):
        (above, below), given = ranks[one.id], {span.key for span in pipeline.scheme.resolved(one.given).spans}
        fixed = [span for span in own if span.key in given]
        settled.append(pipeline.resolve(one.as_document(), [above, own, below], fixed))
    return settled


def case_of(pipeline: Pipeline, stored: StoredDocument, static: Sequence[Span], labels: Labels = None) -> Case:
    # Names repeat from one upload to the next, and the learner must tell documents apart.
    document = stored.as_document().replace(id=str(stored.id))
    return Case(pipeline, document, static, pipeline.scheme.resolved(stored.given).spans, labels)


def static_today(project: Project, pipeline: Pipeline, stored: Sequence[StoredDocument]) -> Suggested:
    from preannotate.actions.suggesting import static_suggestions

    return with_answers(project, pipeline, stored, static_suggestions(pipeline, stored))


def lesson_cases(project: Project, pipeline: Pipeline, lessons: Sequence[Lesson]) -> Iterator[tuple[Case, list[Span]]]:
    """Each lesson's document as it was when people got it, and the static spans that they were shown.

    Only spans that their source still suggests count as shown: a rule that was mended does not answer for its past.
    """
    stored, resolved = [lesson.document for lesson in lessons], pipeline.scheme.resolved_spans
    kept = dict(StaticSuggestions.objects.filter(document__in=stored).values_list("document", "spans"))
    for lesson, one, today in zip(lessons, stored, static_today(project, pipeline, stored), strict=True):
        offered = resolved(span for span in (one.suggestions or NOTHING).spans if span.source != LEARNER)
        if one.frozen and one.id in kept:
            static = resolved(kept[one.id])
        elif one.frozen and one.pipeline_version != pipeline.version:
            static = offered
        else:
            static = today  # nothing has changed since, or the work was imported and has no other past
        labels = lesson.labels and tuple(sorted({pipeline.scheme.by_reference[own].id for own in lesson.labels}))
        yield case_of(pipeline, one, static, labels), [] if lesson.scratch else among(offered, today)
