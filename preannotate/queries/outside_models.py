"""A project's outside models, as their pages show them."""

from typing import Any

from django.db.models import Count, Exists, F, Max, OuterRef, Q, QuerySet, TextField, Value
from django.db.models.functions import Cast, Concat

from annotator.models import Batch, JobState, Project
from preannotate.models.learning import OutsideModel

ASK = "ask-outside-model"
SHAPES_ANSWERS = ("name", "kind", "address", "model", "mapping")
_EDITED = (*SHAPES_ANSWERS, "timeout", "retries", "overrules", "enabled")  # never the key


def settings_of(model: OutsideModel) -> dict[str, Any]:
    """The model's settings as its form shows them, without its key."""
    mapping = "\n".join(f"{theirs} = {ours}" for theirs, ours in model.mapping.items())
    return {name: getattr(model, name) for name in _EDITED} | {"mapping": mapping}


def job_key(model_id: int, batch: Batch) -> str:
    """Of the job that asks this model about this batch."""
    return f"{model_id}:{batch.id}"


def is_uploaded_model_at_work(project: Project, batch: Batch, **_: Any) -> bool:
    """New work waits for such a model, which is quick and runs here, and for no other."""
    uploaded = project.outside_models.filter(enabled=True, saved__isnull=False).values_list("id", flat=True)
    return project.jobs.active().filter(kind=ASK, key__in=[job_key(model, batch) for model in uploaded]).exists()


def outside_models_of(project: Project) -> QuerySet[Any]:
    """Those that an admin added, each with its `answered` and `refused` documents, a `refusal`, and `busy`.

    One is `stopped` if the asking was cancelled, or failed, for some batch.
    """
    current = Q(answers__revision=F("revision"))
    asking = project.jobs.filter(
        kind=ASK, key__startswith=Concat(Cast(OuterRef("pk"), TextField()), Value(":"), output_field=TextField())
    )
    return (
        project.outside_models.filter(saved=None)
        .order_by("id")
        .annotate(
            answered=Count("answers", filter=current & Q(answers__refusal="")),
            refused=Count("answers", filter=current & Q(answers__refusal__gt="")),
            refusal=Max("answers__refusal", filter=current, default=""),
            busy=Exists(asking.active()),
            stopped=Exists(asking.filter(state__in=(JobState.CANCELLED, JobState.FAILED), batch__visible=True)),
        )
    )
