"""Adding, changing and removing a project's outside models, and queueing the jobs that ask them."""

from collections.abc import Iterable
from typing import Any
from urllib.parse import urlsplit

from django.db import transaction

from annotator import history, jobs
from annotator.actions.versions import Content, Versioned
from annotator.errors import InputError
from annotator.models import Batch, Job, JobState, Priority, Project
from preannotate.actions.sources import suggest_anew
from preannotate.history import OutsideModelAdded, OutsideModelAsked, OutsideModelChanged, OutsideModelRemoved
from preannotate.models.learning import TO_ASK_AGAIN, OutsideModel
from preannotate.outside.keys import sealed
from preannotate.queries.outside_models import ASK, SHAPES_ANSWERS, job_key, settings_of

Kind = OutsideModel.Kind
_TITLES = {"mapping": "labels", "timeout": "time limit", "retries": "number of tries", "overrules": "precedence"}


@transaction.atomic
def save_outside_model(project: Project, stored: OutsideModel | None = None, /, **given: Any) -> OutsideModel:
    """Adds or changes a model, and has it asked about the documents that no browser has fetched.

    An empty key keeps the stored one, but a key never follows a model to another host.
    """
    project.lock()
    model = _as_stored(stored) if stored else OutsideModel(project=project)
    before, host = [getattr(model, name) for name in SHAPES_ANSWERS], urlsplit(model.address)[:2]
    earlier, key = settings_of(model), given.pop("key", "")
    for name, value in given.items():
        setattr(model, name, value)
    if key or urlsplit(model.address)[:2] != host:
        model.sealed_key = key and sealed(key)
    _check(model)
    if stored and before != [getattr(model, name) for name in SHAPES_ANSWERS]:
        model.revision, model.unmapped = model.revision + 1, []
    model.error, model.error_at = "", None
    model.save()
    if not stored:
        history.record(project, OutsideModelAdded(model.name, _host(model.address)))
    elif key or earlier != settings_of(model):
        history.record(project, _change_of(earlier, settings_of(model), has_new_key=bool(key)))
    elif model.enabled:
        history.record(project, OutsideModelAsked(model.name))
    model.answers.exclude(refusal="").update(revision=TO_ASK_AGAIN)
    _drop_jobs(model)
    if model.enabled:
        ask(model, Batch.objects.of(project).filter(documents__frozen=False).distinct().order_by("number"))
    if stored:
        suggest_anew(project)
    return model


@transaction.atomic
def remove_outside_model(model: OutsideModel) -> None:
    model.project.lock()  # first, as when it is saved
    _drop_jobs(model)
    history.record(model.project, OutsideModelRemoved(model.name))
    model.delete()
    suggest_anew(model.project)


def versioned_settings(model: OutsideModel) -> Versioned:
    return Versioned(model.project, f"outside model {model.id}", lambda: settings_of(_as_stored(model)))


def _change_of(before: Content, after: Content, *, has_new_key: bool) -> OutsideModelChanged:
    new = {name: value for name, value in after.items() if value != before[name]}
    enabled, host = new.pop("enabled", None), _host(after["address"])
    settings = [_TITLES.get(name, name) for name in new] + ["key"] * has_new_key
    return OutsideModelChanged(before["name"], settings, host if host != _host(before["address"]) else "", enabled)


def _host(address: str) -> str:
    return urlsplit(address).hostname or ""


def _as_stored(model: OutsideModel) -> OutsideModel:
    if stored := OutsideModel.objects.filter(id=model.id).first():
        return stored
    raise InputError(f"{model.name} has been removed.")


def _check(model: OutsideModel) -> None:
    if model.project.outside_models.filter(name=model.name).exclude(id=model.id).exists():
        raise InputError("Another outside model has this name.", field="name")
    if model.kind == Kind.FILE:
        return
    if model.kind != Kind.SPACY and not model.address:
        raise InputError("Give the address that it answers at.", field="address")
    if model.kind != Kind.LABEL_STUDIO and not model.model:
        raise InputError("Give the model's name.", field="model")


def _drop_jobs(model: OutsideModel) -> None:
    """Deletes the model's jobs. The running one goes too, which hangs up on the model."""
    model.project.jobs.filter(kind=ASK, key__startswith=f"{model.id}:").delete()


def ask(model: OutsideModel, batches: Iterable[Batch]) -> None:
    """Queues the model's jobs, one a batch, in the place of those that are waiting or have stopped."""
    keyed = {job_key(model.id, batch): batch for batch in batches}
    Job.objects.filter(kind=ASK, key__in=list(keyed)).exclude(state=JobState.RUNNING).delete()
    same = {"kind": ASK, "project": model.project, "payload": {"model": model.id}, "priority": Priority.BACKGROUND}
    jobs.enqueue_many(Job(key=key, batch=batch, **same) for key, batch in keyed.items())


def ask_all(project: Project, batches: list[Batch]) -> None:
    for model in project.outside_models.filter(enabled=True):
        ask(model, batches)
