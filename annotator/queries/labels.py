"""Finds a project's labels by their ids, and says why one cannot be used."""

from typing import Any

from annotator.errors import InputError
from annotator.models import Project
from annotator.queries import label_use
from annotator.text import Label
from annotator.text.attribute_lines import line_of


def preview_merge(project: Project, label_id: str, *, into: str) -> label_use.MergePreview:
    return label_use.preview_merge(project, *labels_to_merge(project, label_id, into))


def labels_to_merge(project: Project, label_id: str, into: str) -> tuple[Label, Label]:
    label, target = active_label(project, label_id), active_label(project, into)
    if label is target:
        raise InputError("Choose another label to merge this one into.", field="into")
    return label, target


def active_label(project: Project, label_id: str) -> Label:
    """The label that has or had this id, unless it was merged into another."""
    label = project.scheme.latest(label_id)
    if label is None:
        raise InputError("That label is not in the scheme.")
    if label.merged_into:
        raise InputError(f"“{label.name}” has been merged into “{project.scheme.by_reference[label.id].name}”.")
    return label


_DETAILS = ("name", "short", "key", "colour", "definition", "overlap", "exact_agreement", "dictionary_check")


def label_content(label: Label) -> dict[str, Any]:
    """A label as its form shows it, for `actions.versions`."""
    lines = {"examples": "\n".join(label.examples), "attributes": "\n".join(map(line_of, label.attributes))}
    return {name: getattr(label, name) for name in _DETAILS} | lines
