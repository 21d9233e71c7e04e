"""The vocabularies that a project's labels are tied to, with the credit that their terms ask of what is published."""

from collections.abc import Sequence

from msgspec import Struct

from annotator.models import Project
from annotator.vocabularies import tied_to
from preannotate.vocabularies.shipped import vocabularies


class VocabularyFacts(Struct):
    label: str
    title: str
    credit: str = ""  # it names the edition. A project's own dictionary has none
    licence: str = ""


def vocabularies_of(project: Project) -> list[VocabularyFacts]:
    labels, found = project.scheme.span_labels, []
    titles = tied_to(project, labels)
    for label in labels:
        for name, title in zip(label.vocabularies, titles.get(label.id, ()), strict=True):
            shipped = vocabularies().get(name)
            found.append(VocabularyFacts(label.name, title, *((shipped.credit, shipped.licence) if shipped else ())))
    return found


def credit_lines(used: Sequence[VocabularyFacts]) -> list[str]:
    """A sentence for each tie, and then each credit once."""
    ties = [f"The label {one.label} uses the vocabulary “{one.title}”." for one in used]
    return [*ties, *dict.fromkeys(f"{one.credit} Licence: {one.licence}." for one in used if one.credit)]
