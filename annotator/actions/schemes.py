"""Changes to a project's labels. Spans carry a label's id, so none of this touches a span."""

from collections.abc import Iterable
from typing import Any

from django.db import transaction

from annotator import signals
from annotator.errors import InputError
from annotator.models import Project
from annotator.text import Attribute, Label
from annotator.text.scheme_checks import completed


@transaction.atomic
def add_labels(project: Project, labels: Iterable[Label]) -> list[Label]:
    project.lock()
    before = len(project.scheme.labels)
    _save(project, [*project.scheme.labels, *(label.replace(id="", merged_into="") for label in labels)])
    return list(project.scheme.labels[before:])


@transaction.atomic
def add_missing_labels(project: Project, labels: Iterable[Label]) -> list[Label]:
    """Adds those whose names the project does not know, each with its own key if that is still free."""
    project.lock()
    taken = {label.key for label in project.scheme.active}
    missing = [label for label in labels if not label.merged_into and not project.scheme.find(label.name)]
    freed = [label.replace(key="") if label.key in taken else label for label in missing]
    return add_labels(project, freed) if freed else []


@transaction.atomic
def change_label(project: Project, label_id: str, **changes: Any) -> Label:
    project.lock()
    old = _active(project, label_id)
    new = old.replace(**changes)
    if new.name != old.name:
        new = new.replace(former_names=(*old.former_names, old.name))
    # Taking a key from another label swaps the two keys: otherwise no key could move once all are in use.
    swapped = {label.id: label.replace(key=old.key) for label in project.scheme.active if label.key == new.key != ""}
    replacements = swapped | {old.id: new}
    _save(project, [replacements.get(label.id, label) for label in project.scheme.labels])
    return project.scheme.by_reference[label_id]


@transaction.atomic
def merge_label(project: Project, label_id: str, *, into: str) -> Label:
    """From now on, the label's spans read as spans of the other, which also gains its attributes."""
    project.lock()
    merged, target = _active(project, label_id), _active(project, into)
    if merged is target:
        raise InputError("Choose another label to merge this one into.", field="into")
    attributes = {attribute.name: attribute for attribute in target.attributes}
    for attribute in merged.attributes:
        own = attributes.setdefault(attribute.name, attribute).values
        values = tuple(dict.fromkeys(own + attribute.values)) if own and attribute.values else ()
        attributes[attribute.name] = Attribute(attribute.name, values)
    labels = [
        label.replace(merged_into=target.id) if merged.id in (label.id, label.merged_into) else label
        for label in project.scheme.labels
    ]
    labels[labels.index(target)] = target.replace(attributes=tuple(attributes.values()))
    _save(project, labels)
    return project.scheme.by_reference[into]


@transaction.atomic
def move_label(project: Project, label_id: str, *, by: int) -> None:
    """Moves the label up (negative) or down the list that annotators see."""
    project.lock()
    label, active = _active(project, label_id), list(project.scheme.active)
    place = max(0, active.index(label) + by)
    active.remove(label)
    active.insert(place, label)
    _save(project, [*active, *(other for other in project.scheme.labels if other.merged_into)])


def _active(project: Project, label_id: str) -> Label:
    label = project.scheme.by_reference.get(label_id)
    if label is None or label.id != label_id:
        raise InputError("That label is not in the scheme. It may have been merged into another.")
    return label


def _save(project: Project, labels: list[Label]) -> None:
    project.scheme = completed(labels)
    project.save(update_fields=["scheme"])
    signals.scheme_changed.send(Project, project=project)
