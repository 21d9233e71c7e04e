"""Makes and changes a group of categories as a whole. A group is known by the id of any of its categories."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from msgspec import structs

from annotator import history
from annotator.actions.schemes import save_labels
from annotator.actions.versions import Versioned
from annotator.errors import InputError
from annotator.history.entries.settings import GroupAdded, GroupChanged
from annotator.models import Project, User
from annotator.queries.labels import group_content, group_of
from annotator.text import Group, Label, scheme_changes
from annotator.text.label import label_key


@transaction.atomic
def add_group(
    project: Project, *, categories: Sequence[str] = (), author: User | None = None, **settings: Any
) -> Group:
    project.lock()
    if not (group := Group(**settings)).name:
        raise InputError("Give the group a name.", field="name")
    if not categories:
        raise InputError("List its categories, one on each line.", field="categories")
    group, added = _save(project, None, group, categories, author)
    history.record(project, GroupAdded(group.name, group.setting, added))
    return group


@transaction.atomic
def change_group(
    project: Project, label_id: str, *, categories: Sequence[str] = (), author: User | None = None, **settings: Any
) -> Group:
    """Changes the group's name and settings, and adds the `categories` to it."""
    project.lock()
    old = group_of(project, label_id)
    new, added = _save(project, old, structs.replace(old, **settings), categories, author)
    if old.name and not new.name:
        raise InputError("Give the group a name.", field="name")
    if new != old or added:
        new_name, setting = new.name * (new.name != old.name), new.setting * (new.setting != old.setting)
        history.record(project, GroupChanged(old.name, new_name, setting, added))
    return new


def _save(
    project: Project, old: Group | None, new: Group, names: Sequence[str], author: User | None
) -> tuple[Group, list[str]]:
    """The group as it was stored, and the names of the categories that it gained."""
    scheme, key = project.scheme, label_key(new.name)
    if key and any(label_key(group.name) == key for group in scheme.groups if group != old):
        raise InputError(f"There is already a group called “{new.name}”.", field="name")
    labels = scheme_changes.regrouped(scheme.labels, old, new) if old else list(scheme.labels)
    had = scheme.groups[old] if old else ()
    ungrouped = {label_key(label.name): label for label in scheme.groups.get(Group(), ()) if label not in had}
    for name in {label_key(name): name for name in names}.values():
        if known := ungrouped.get(label_key(name)):
            labels[labels.index(known)] = known.replace(group=new)
        elif all(label_key(label.name) != label_key(name) for label in had):
            labels.append(Label(name, kind="category", group=new))
    try:
        save_labels(project, labels, author)
    except InputError as error:  # the scheme's checks name the fields of a label
        raise InputError(error.cause, field="name" if error.field == "group" else "categories") from None
    group = next(group for group in project.scheme.groups if label_key(group.name) == key)
    return group, [one.name for one in project.scheme.groups[group] if all(one.id != other.id for other in had)]


def versioned_group(project: Project, label_id: str) -> Versioned:
    group = group_of(project, label_id)
    oldest = min(int(label.id) for label in project.scheme.labels if label.kind == "category" and label.group == group)
    return Versioned(project, f"group {oldest}", lambda: group_content(group_of(project, label_id)))
