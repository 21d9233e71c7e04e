"""Finds a project's labels by their ids, and says why one cannot be used."""

from typing import Any

from annotator.errors import InputError
from annotator.models import Project
from annotator.queries import merge_preview
from annotator.text import Group, Label
from annotator.text.attribute_lines import line_of
from annotator.text.attribute_settings import SETTINGS, control
from annotator.text.scheme_changes import merge_fault


def preview_merge(project: Project, label_id: str, *, into: str) -> merge_preview.MergePreview:
    return merge_preview.preview_merge(project, *labels_to_merge(project, label_id, into))


def labels_to_merge(project: Project, label_id: str, into: str) -> tuple[Label, Label]:
    label, target = active_label(project, label_id), active_label(project, into)
    if cause := merge_fault(label, target):
        raise InputError(cause, field="into")
    return label, target


def active_label(project: Project, label_id: str) -> Label:
    """The label that has or had this id, unless it was merged into another."""
    label = project.scheme.latest(label_id)
    if label is None:
        raise InputError("That label is not in the scheme.")
    if label.merged_into:
        raise InputError(f"“{label.name}” has been merged into “{project.scheme.by_reference[label.id].name}”.")
    return label


def group_of(project: Project, label_id: str) -> Group:
    """A group has no id: it is known by that of any of its categories."""
    label = active_label(project, label_id)
    if label.kind != "category":
        raise InputError(f"“{label.name}” is not a category, so it has no group.")
    return label.group


def label_content(label: Label) -> dict[str, Any]:
    """A label as its form shows it, for `actions.versions`."""
    content = {name: getattr(label, name) for name in ("name", "short", "key", "colour", "definition")}
    examples = {"examples": "\n".join(label.examples)}
    if label.kind == "relation":
        ends = {"heads": sorted(label.heads), "tails": sorted(label.tails)}
        return content | examples | {"directed": label.directed, "between": label.between} | ends
    if label.kind == "category":
        return content | examples | group_content(label.group, name_as="group")
    content |= {name: getattr(label, name) for name in ("overlap", "exact_agreement", "dictionary_check")}
    content |= examples | {"attributes": "\n".join(map(line_of, label.attributes))}
    # Only settings that are in use, so that a label without any has the version that it always had.
    settings = ((control(name, one.name), getattr(one, name)) for one in label.attributes for name in SETTINGS)
    ties = [("concept_ids", label.concept_ids), ("vocabularies", sorted(label.vocabularies))]
    return content | {name: value for name, value in (*settings, *ties) if value}


def group_content(group: Group, name_as: str = "name") -> dict[str, Any]:
    return {name_as: group.name, "one_of": group.one_of, "required": group.required}
