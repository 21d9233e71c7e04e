"""Concept ids in a project: its labels' vocabularies, its team's choices, and the linker over both."""

from annotator.text import Scheme


def labels_with_ids(scheme: Scheme) -> set[str]:
    """The ids of the labels for which concept ids are part of the work. Without any, nothing in here is loaded."""
    return {label.id for label in scheme.span_labels if label.concept_ids}
