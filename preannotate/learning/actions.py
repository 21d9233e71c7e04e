from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

from django.db import transaction

from annotator import jobs
from annotator.actions.finding import numbered_batches
from annotator.errors import InputError
from annotator.models import Batch, Job, JobState, Project
from preannotate.actions.sources import changing
from preannotate.learning import hooks, lessons
from preannotate.models.learning import Mode, OutsideModel

Kind = OutsideModel.Kind
_SHAPES_ANSWERS = ("name", "kind", "address", "model", "mapping")


@transaction.atomic
def set_mode(project: Project, *, mode: str) -> None:
    if project.as_published and mode != Mode.OFF:
        raise InputError("This project re-runs a study as it was published, so it has no learner.", field="mode")
    learning = lessons.locked(project)
    if learning.mode == mode:
        return
    was_off, learning.mode = learning.mode == Mode.OFF, mode
    learning.save(update_fields=["mode"])
    if mode == Mode.ON:
        hooks.read_again(project, Batch.objects.of(project))
    hooks.wake(project)
    if was_off or mode == Mode.OFF:
        _suggest_anew(project)


@transaction.atomic
def learn_afresh(project: Project) -> None:
    if lessons.learning_of(project).mode != Mode.ON:
        raise InputError("The learner must be on to learn afresh.")
    lessons.start_afresh(project)
    _suggest_anew(project)


@transaction.atomic
def start_replay(project: Project, *, batches: Sequence[int] = ()) -> Job:
    """It takes the place of any earlier one."""
    numbered_batches(project, batches)
    project.jobs.filter(kind=hooks.REPLAY).delete()
    return jobs.enqueue(hooks.REPLAY, project, {"batches": list(batches)})


@transaction.atomic
def save_outside_model(project: Project, stored: OutsideModel | None = None, /, **given: Any) -> OutsideModel:
    """An empty key keeps the stored one, but a key never follows a model to another host."""
    project.lock()
    model = OutsideModel.objects.get(id=stored.id) if stored else OutsideModel(project=project)
    before, host = [getattr(model, name) for name in _SHAPES_ANSWERS], urlsplit(model.address)[:2]
    key = given.pop("key", "")
    for name, value in given.items():
        setattr(model, name, value)
    model.key = key or (model.key if urlsplit(model.address)[:2] == host else "")
    _check(model)
    if stored and before != [getattr(model, name) for name in _SHAPES_ANSWERS]:
        model.revision, model.unmapped = model.revision + 1, []
    model.error, model.error_at = "", None
    model.save()
    model.answers.exclude(refusal="").delete()
    _drop_jobs(model)
    if model.enabled:
        hooks.ask(model, Batch.objects.of(project).filter(documents__frozen=False).distinct().order_by("number"))
    if stored:
        _suggest_anew(project)
    return model


@transaction.atomic
def remove_outside_model(model: OutsideModel) -> None:
    _drop_jobs(model)
    model.delete()
    _suggest_anew(model.project)


def _check(model: OutsideModel) -> None:
    if model.project.outside_models.filter(name=model.name).exclude(id=model.id).exists():
        raise InputError("Another outside model has this name.", field="name")
    if model.kind != Kind.SPACY and not model.address:
        raise InputError("Give the address that it answers at.", field="address")
    if model.kind != Kind.LABEL_STUDIO and not model.model:
        raise InputError("Give the model's name.", field="model")


def _drop_jobs(model: OutsideModel) -> None:
    model.project.jobs.filter(kind=hooks.ASK, key__startswith=f"{model.id}:").exclude(state=JobState.RUNNING).delete()


def _suggest_anew(project: Project) -> None:
    with changing(project):
        pass
