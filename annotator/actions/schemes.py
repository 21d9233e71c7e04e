"""Changes to a project's labels. Annotations carry a label's id, so none of this touches them."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import transaction

from annotator import history, signals
from annotator.actions.versions import Versioned
from annotator.errors import InputError
from annotator.history.entries.settings import LabelChanged, LabelMerged, LabelMoved, LabelsAdded, MergeUndone
from annotator.models import Project, User
from annotator.queries import label_use
from annotator.queries.labels import active_label, label_content, labels_to_merge, preview_merge
from annotator.text import Attribute, Label, scheme_changes
from annotator.text.attribute_changes import renamings
from annotator.text.renaming import Renaming
from annotator.text.scheme_checks import completed

_TITLES = {  # in History, where a detail's own name will not do
    "short": "short name",
    "overlap": "rule for overlaps",
    "exact_agreement": "rule for agreement",
    "dictionary_check": "dictionary check",
}


@transaction.atomic
def add_labels(project: Project, labels: Iterable[Label]) -> list[Label]:
    project.lock()
    before = len(project.scheme.labels)
    _save(project, [*project.scheme.labels, *(label.as_new() for label in labels)])
    added = list(project.scheme.labels[before:])
    if added:
        history.record(project, LabelsAdded([label.name for label in added]))
    return added


@transaction.atomic
def add_missing_labels(project: Project, labels: Iterable[Label]) -> list[Label]:
    """Adds those whose names the project does not know, each with its own key if that is still free."""
    project.lock()
    taken = {label.key for label in project.scheme.active}
    missing = [label for label in labels if not label.merged_into and not project.scheme.find(label.name)]
    freed = [label.replace(key="") if label.key in taken else label for label in missing]
    return add_labels(project, freed) if freed else []


@transaction.atomic
def change_label(
    project: Project, label_id: str, *, author: User | None = None, renamed: Sequence[Renaming] = (), **changes: Any
) -> Label:
    """Changes a label. Values follow a renamed attribute or value; the label then has a new id, and old ones work on.

    `renamed` decides what the attributes before and after leave open. Other values stay as they are.
    """
    project.lock()
    old = active_label(project, label_id)
    new = old.replace(**changes)
    _save(project, scheme_changes.changed(project.scheme, old, new, renamings(old, new, renamed)), author)
    stored = project.scheme.by_reference[label_id]
    if stored != old:
        history.record(project, _change_of(old, stored))
    return stored


def _change_of(old: Label, new: Label) -> LabelChanged:
    before, after = label_content(old), label_content(new)
    settings = [_TITLES.get(name, name) for name in before if name != "name" and before[name] != after[name]]
    new_name = new.name if new.name != old.name else ""
    # Swapping two values' names leaves the lists as they were.
    return LabelChanged(old.name, new_name, settings or ([] if new_name else ["attributes"]))


def merge_label(project: Project, label_id: str, *, into: str, author: User | None = None) -> Label:
    """Merges two labels: this one's annotations then read as the other's, which gains attributes for their values."""
    project.refresh_from_db(fields=["scheme"])
    clashes = preview_merge(project, label_id, into=into).clashes  # reads much, so before the lock
    with transaction.atomic():
        project.lock()
        label, target = labels_to_merge(project, label_id, into)
        lists = {attribute.name: attribute.values for attribute in label.attributes}
        aside = {one.other_kept_as: Attribute(one.other_kept_as, lists.get(one.attribute, ())) for one in clashes}
        _save(project, scheme_changes.merged(project.scheme, label, target, list(aside.values())), author)
        history.record(project, LabelMerged(label.name, target.name))
    return project.scheme.by_reference[into]


def undo_merge(project: Project, label_id: str, *, author: User | None = None) -> Label:
    """Gives a merged label its annotations back, but for those that were drawn or changed while it was merged."""
    with transaction.atomic():
        project.lock()
        label = project.scheme.latest(label_id)
        if label is None or not label.merged_into:
            raise InputError("That label is not merged into another.")
        if any(other.name.casefold() == label.name.casefold() for other in project.scheme.active):
            raise InputError(f"Another label is now called “{label.name}”. Rename that one first.")
        history.record(project, MergeUndone(label.name, project.scheme.by_reference[label.id].name))
        _save(project, scheme_changes.unmerged(project.scheme, label), author)
    _take_back_attributes(project, label, author)
    return project.scheme.by_reference[label_id]


def _take_back_attributes(project: Project, label: Label, author: User | None) -> None:
    """What the merge added to the other label goes again, unless spans that stay with it have such values."""
    target = project.scheme.by_reference[label.merged_into]
    without = scheme_changes.without_gains(target, label)
    if target.id != label.merged_into or without == target:
        return
    in_use = label_use.values_in_use(project, target)
    if any(target.admits(*value) and not without.admits(*value) for value in in_use):
        return
    with transaction.atomic():
        project.lock()
        _save(project, [without if other == target else other for other in project.scheme.labels], author)


@transaction.atomic
def move_label(project: Project, label_id: str, *, by: int) -> None:
    """Moves the label up (negative) or down the list that annotators see."""
    project.lock()
    label, active = active_label(project, label_id), list(project.scheme.active)
    place = min(max(0, active.index(label) + by), len(active) - 1)
    if place != active.index(label):
        history.record(project, LabelMoved(label.name, place + 1))
    active.remove(label)
    active.insert(place, label)
    _save(project, [*active, *(other for other in project.scheme.labels if other.merged_into)])


def versioned_label(project: Project, label: Label) -> Versioned:
    key = f"label {project.scheme.first_id(label)}"
    return Versioned(project, key, lambda: label_content(project.scheme.latest(label.id) or label))


def _save(project: Project, labels: list[Label], author: User | None = None) -> None:
    before, project.scheme = project.scheme, completed(labels)
    project.save(update_fields=["scheme"])
    for old in before.active:
        if (new := project.scheme.latest(old.id)) and new != old:
            versioned_label(project, new).record(label_content(old), label_content(new), author)
    signals.scheme_changed.send(Project, project=project, before=before)
