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
from annotator.queries.misfits import misfits
from annotator.text import Attribute, Label, Scheme, scheme_changes
from annotator.text.annotations import TYPES
from annotator.text.attribute_changes import renamings
from annotator.text.attribute_settings import SETTINGS, Unstated, carried_over, control
from annotator.text.label import label_key
from annotator.text.relation_ends import widened
from annotator.text.renaming import Renaming
from annotator.text.scheme_checks import NOUNS, completed
from annotator.vocabularies import with_checked_ties

_TITLES = {  # in History, where a detail's own name will not do
    "short": "short name",
    "overlap": "rule for overlaps",
    "exact_agreement": "rule for agreement",
    "dictionary_check": "dictionary check",
    "concept_ids": "rule for concept ids",
    "directed": "direction",
    "between": "kind of ends",
    "heads": "allowed ends",
    "tails": "allowed ends",
    "one_of": "group",
    "required": "group",
}


@transaction.atomic
def add_labels(project: Project, labels: Iterable[Label]) -> list[Label]:
    project.lock()
    before = len(project.scheme.labels)
    save_labels(project, [*project.scheme.labels, *(with_checked_ties(project, one.as_new()) for one in labels)])
    added = list(project.scheme.labels[before:])
    if added:
        history.record(project, LabelsAdded(*([one.name for one in added if one.kind == kind] for kind in TYPES)))
    return added


@transaction.atomic
def add_missing_labels(project: Project, labels: Iterable[Label]) -> list[Label]:
    """Adds those whose names the project does not know, each with its own key if that is still free.

    A category whose group the project has takes that group's setting.
    """
    project.lock()
    taken = {(label.keyboard, label.key) for label in project.scheme.active}
    groups = {label_key(group.name): group for group in project.scheme.groups}
    missing = [
        label.replace(
            key="" if (label.keyboard, label.key.lower()) in taken else label.key,
            group=groups.get(label_key(label.group.name), label.group),
        )
        for label in labels
        if not label.merged_into and not project.scheme.find(label.name, label.kind)
    ]
    return add_labels(project, missing) if missing else []


@transaction.atomic
def change_label(
    project: Project,
    label_id: str,
    *,
    author: User | None = None,
    renamed: Sequence[Renaming] = (),
    unstated: Unstated = (),
    **changes: Any,
) -> Label:
    """Changes a label. Values follow a renamed attribute or value; the label then has a new id, and old ones work on.

    `renamed` decides what the attributes before and after leave open. Other values stay as they are.
    `unstated` names the settings that attributes keep. A category's new setting for its group is the whole group's.
    """
    project.lock()
    old = active_label(project, label_id)
    new = with_checked_ties(project, old.replace(**changes), old)
    if new.between != old.between and old.kind == "relation" and label_use.is_used(project, old):
        cause = f"There are already “{old.name}” relations between {old.between}."
        raise InputError(f"{cause} Add another relation for those between {new.between}.", field="between")
    renamed = renamings(old, new, renamed)
    new = new.replace(attributes=carried_over(old, new, renamed, unstated))
    save_labels(project, scheme_changes.changed(project.scheme, old, new, renamed), author)
    stored = project.scheme.by_reference[label_id]
    if stored.id != old.id or label_content(stored) != label_content(old):
        history.record(project, _change_of(old, stored))
    return stored


def _change_of(old: Label, new: Label) -> LabelChanged:
    before, after = label_content(old), label_content(new)
    titles = _TITLES | {
        control(name, one.name): "attributes" for one in old.attributes + new.attributes for name in SETTINGS
    }
    differing = [name for name in before | after if name != "name" and before.get(name) != after.get(name)]
    settings = list(dict.fromkeys(titles.get(name, name) for name in differing))
    new_name = new.name if new.name != old.name else ""
    # Swapping two values' names leaves the lists as they were.
    return LabelChanged(old.name, new_name, settings or ([] if new_name else ["attributes"]), NOUNS[old.kind])


def merge_label(project: Project, label_id: str, *, into: str, author: User | None = None) -> Label:
    """Merges two labels: this one's annotations then read as the other's, which gains what it needs for them."""
    project.refresh_from_db(fields=["scheme"])
    clashes = preview_merge(project, label_id, into=into).clashes  # reads much, so before the lock
    with transaction.atomic():
        project.lock()
        label, target = labels_to_merge(project, label_id, into)
        lists = {attribute.name: attribute.values for attribute in label.attributes}
        aside = {one.other_kept_as: Attribute(one.other_kept_as, lists.get(one.attribute, ())) for one in clashes}
        save_labels(project, scheme_changes.merged(project.scheme, label, target, list(aside.values())), author)
        history.record(project, LabelMerged(label.name, target.name, NOUNS[label.kind]))
    return project.scheme.by_reference[into]


def undo_merge(project: Project, label_id: str, *, author: User | None = None) -> Label:
    """Gives a merged label its annotations back, but for those that were drawn or changed while it was merged."""
    project.refresh_from_db(fields=["scheme"])
    # What a relation came to join through the merge stays allowed, if links that were drawn since need it.
    needed = misfits(project, project.scheme, _unmerged(project.scheme, label_id)[1]).labels  # before the lock
    with transaction.atomic():
        project.lock()
        before = project.scheme
        label, after = _unmerged(before, label_id)
        history.record(project, MergeUndone(label.name, before.by_reference[label.id].name, NOUNS[label.kind]))
        wider = {
            one.id: widened(one, before.by_reference[one.id]) for one in after.active if one.id in needed - {label.id}
        }
        save_labels(project, [wider.get(one.id, one) for one in after.labels], author)
    _take_back_attributes(project, label, author)
    return project.scheme.by_reference[label_id]


def _unmerged(scheme: Scheme, label_id: str) -> tuple[Label, Scheme]:
    """The merged label, and the scheme once it is back."""
    label = scheme.latest(label_id)
    if label is None or not label.merged_into:
        raise InputError("That label is not merged into another.")
    if any(other.name.casefold() == label.name.casefold() for other in scheme.of_kind[label.kind]):
        raise InputError(f"Another {NOUNS[label.kind]} is now called “{label.name}”. Rename that one first.")
    return label, completed(scheme_changes.unmerged(scheme, label))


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
        save_labels(project, [without if other == target else other for other in project.scheme.labels], author)


@transaction.atomic
def move_label(project: Project, label_id: str, *, by: int) -> None:
    """Moves the label up (negative) or down among those of its kind, as annotators see them."""
    project.lock()
    label, before = active_label(project, label_id), project.scheme
    save_labels(project, scheme_changes.moved(before, label, by))
    if project.scheme.active != before.active:
        place = [one.id for one in project.scheme.of_kind[label.kind]].index(label.id) + 1
        history.record(project, LabelMoved(label.name, place, NOUNS[label.kind]))


def versioned_label(project: Project, label: Label) -> Versioned:
    key = f"label {project.scheme.first_id(label)}"
    return Versioned(project, key, lambda: label_content(project.scheme.latest(label.id) or label))


def save_labels(project: Project, labels: list[Label], author: User | None = None) -> None:
    """Makes these the project's labels. The caller holds the project's lock, and records its own History entry."""
    before, project.scheme = project.scheme, completed(labels)
    project.save(update_fields=["scheme"])
    for old in before.active:
        if (new := project.scheme.latest(old.id)) and new != old:
            versioned_label(project, new).record(label_content(old), label_content(new), author)
    signals.scheme_changed.send(Project, project=project, before=before)
