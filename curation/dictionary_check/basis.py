"""What dictionary precision is computed from, so that a stored figure can tell when it no longer holds."""

from annotator.models import Project
from curation.digests import digest
from preannotate.models import Setup


def sources_of(project: Project) -> str:
    """A hash that changes with any dictionary, term or rule, and with what the labels say about the check."""
    edition = Setup.objects.filter(project=project).values_list("edition", flat=True).first() or ""
    labels = [(label.id, label.name, label.dictionary_check) for label in project.scheme.span_labels]
    return digest(edition, labels, project.scheme.aliases, project.language)
