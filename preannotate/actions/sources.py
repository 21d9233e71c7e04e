"""What all kinds of sources have in common."""

import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from annotator import history
from annotator.actions.schemes import save_labels
from annotator.errors import InputError
from annotator.models import Project
from annotator.text.label import DICTIONARY
from preannotate.actions.refreshing import refresh_soon
from preannotate.history import SourceChanged
from preannotate.models import Setup, SourceKind, StoredSource
from preannotate.presets.declared import declared, shipped_rules
from preannotate.sources.built_in import built_in


@contextmanager
def changing(project: Project) -> Iterator[Setup]:
    """Every change to a project's sources happens in here: one at a time, and followed by new suggestions."""
    with transaction.atomic():
        project.lock()
        setup, _ = Setup.objects.select_for_update().get_or_create(project=project)
        yield setup
        setup.edition = uuid.uuid4().hex
        setup.save()
        refresh_soon(project)


def suggest_anew(project: Project) -> None:
    """Has the suggestions made again, after a change to anything else that shapes them."""
    with changing(project):
        pass


def start_from_preset(project: Project) -> None:
    """Gives a new project its preset's sources. If it re-runs the study as published, the others are switched off."""
    own, everything = declared(project.preset), not project.as_published
    sources = [
        StoredSource(
            kind=SourceKind.SHIPPED,
            name=one.name,
            key=one.file,
            description=one.credit,
            priority=one.priority,
            enabled=everything or one.published,
        )
        for one in own.dictionary
    ]
    sources += [
        StoredSource(kind=SourceKind.RULE, name=rule.name, rule=rule, priority=rule.priority, enabled=everything)
        for rule in shipped_rules(project.preset)
    ]
    sources += [
        StoredSource(
            kind=SourceKind.BUILT_IN,
            name=one.name,
            key=key,
            description=one.description,
            priority=one.priority,
            enabled=everything or bool(one.as_published),
        )
        for key, one in zip(own.built_in, map(built_in, own.built_in), strict=True)
    ]
    with changing(project) as setup:
        setup.type_table = own.type_table
        for source in sources:
            source.project = project
        StoredSource.objects.bulk_create(sources)


def change_source(source: StoredSource, **changes: Any) -> StoredSource:
    """Changes its name, its priority or whether it is enabled. One that had failed is tried again."""
    with changing(source.project):
        if "name" in changes:
            require_free_name(source.project, changes["name"], source)
        source.refresh_from_db()
        new = {name: value for name, value in changes.items() if value != getattr(source, name)}
        if StoredSource.objects.filter(id=source.id).update(**changes, error="") and (new or source.error):
            history.record(source.project, SourceChanged(source.noun, source.name, new.pop("name", ""), **new))
        if changes.get("name", source.name) != source.name:
            _keep_tied(source.project, DICTIONARY + source.name, DICTIONARY + changes["name"])
    source.refresh_from_db()
    return source


def _keep_tied(project: Project, old: str, new: str) -> None:
    """Labels know a dictionary by its name."""
    labels = [
        label.replace(vocabularies=tuple(new if name == old else name for name in label.vocabularies))
        for label in project.scheme.labels
    ]
    if tuple(labels) != project.scheme.labels:
        save_labels(project, labels)


def require_free_name(project: Project, name: str, own: StoredSource | None = None) -> None:
    if any(other != own for other in project.sources.filter(name=name)):
        raise InputError(f"A dictionary or rule is already called “{name}”.", field="name")


def numbered_like(project: Project, wanted: str) -> QuerySet[StoredSource]:
    """Those whose name `free_name` may have made from this one."""
    return project.sources.filter(name__regex=f"^{re.escape(wanted)} [0-9]+$")


def free_name(project: Project, wanted: str) -> str:
    """This name or, if a source has it, the same with the first number that makes it free."""
    taken, wanted = set(project.sources.values_list("name", flat=True)), wanted[:190]
    return next(name for number in count(1) if (name := wanted if number == 1 else f"{wanted} {number}") not in taken)
