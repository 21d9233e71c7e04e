"""What a label's `vocabularies` name: shipped ones, which are also sources, and the project's own dictionaries."""

from collections.abc import Iterator

from annotator.models import Project
from annotator.text import Label, Scheme
from annotator.text.label import DICTIONARY
from annotator.vocabularies import Offered
from preannotate.models import SourceKind, StoredSource
from preannotate.project_dictionaries import has_ids
from preannotate.vocabularies.shipped import vocabularies

_ALSO_CALLED = {  # beside a vocabulary's usual label
    "mesh-diseases": ("Disorder", "Symptom", "Diagnosis", "Condition", "Adverse event", "Side effect", "Problem"),
    "mesh-chemicals": ("Drug", "Medication", "Medicine", "Substance", "Compound", "Chemicals and drugs"),
    "mesh-organisms": ("Species", "Pathogen", "Living being"),
    "mesh-anatomy": ("Body part", "Organ", "Tissue"),
    "mesh-techniques": ("Procedure", "Device", "Test"),
    "hgnc-genes": ("Gene or protein",),
}


def offered(project: Project) -> Iterator[Offered]:
    for source in project.sources.filter(kind__in=(SourceKind.UPLOADED, SourceKind.SHIPPED)) if project.pk else ():
        if has_ids(source):
            yield Offered(tie_to(source), f"{source.name} (this project's)", True, tuple(source.summary.labels))
    for one in vocabularies().values():
        usual = (one.label, *_ALSO_CALLED.get(one.name, ())) if one.language == project.language else ()
        yield Offered(one.name, one.title, one.has_ids, usual, one.prefix)


def tie_to(source: StoredSource) -> str:
    """By name, so that a scheme can travel, and a dictionary that is uploaded again under its name is tied again."""
    return DICTIONARY + source.name


def suggested_labels(scheme: Scheme) -> dict[str, Label]:
    """For each shipped vocabulary that suggests spans, their label: the oldest of those that are tied to it.

    One with ids is only searched for a label that takes none.
    """
    tied = (label for label in scheme.span_labels if label.vocabularies)
    oldest_last = sorted(tied, key=lambda label: -int(scheme.first_id(label)))
    return {
        name: label
        for label in oldest_last
        for name in label.vocabularies
        if name in vocabularies() and (label.concept_ids or not vocabularies()[name].has_ids)
    }
