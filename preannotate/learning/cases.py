"""What the learner starts from: the static suggestions, with what outside models have answered."""

from collections import defaultdict
from collections.abc import Sequence

from django.db.models import F

from annotator.models import Project, StoredDocument
from annotator.text import Span
from preannotate.models.learning import Answer
from preannotate.pipeline import Pipeline
from preannotate.sources.learner.case import Case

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
        (above if models[answer.model_id].overrules else below).extend(pipeline.scheme.resolved(answer.spans))
    settled = []
    for one, own in zip(stored, static, strict=True):
        (above, below), given = ranks[one.id], {span.key for span in pipeline.scheme.resolved(one.given)}
        fixed = [span for span in own if span.key in given]
        settled.append(pipeline.settle(one.as_document(), [above, own, below], fixed))
    return settled


def case_of(pipeline: Pipeline, stored: StoredDocument, static: Sequence[Span]) -> Case:
    # Names repeat from one upload to the next, and the learner must tell documents apart.
    return Case(pipeline, stored.as_document().replace(id=str(stored.id)), static)


def cases_for(project: Project, pipeline: Pipeline, stored: Sequence[StoredDocument]) -> list[Case]:
    from preannotate.actions.suggesting import static_suggestions

    static = with_answers(project, pipeline, stored, static_suggestions(pipeline, stored))
    return [case_of(pipeline, one, own) for one, own in zip(stored, static, strict=True)]
