"""Keeps the team's choices in step with finished work and gold. The learner's job calls it for what has changed."""

from collections import defaultdict
from collections.abc import Collection

from annotator.db.bulk import insert_rows
from annotator.models import Gold, Project, StoredDocument, Worksheet
from annotator.text import Annotations
from preannotate.concepts.choices import for_linker, text_of
from preannotate.linker.choices import choices_in
from preannotate.models import ChosenConcept

_COLUMNS = ["document", "batch", "text", "label", "phrase", "concept", "cue"]


def documents_with_choices(project: Project, batches: Collection[int]) -> list[int]:
    rows = ChosenConcept.objects.filter(project=project, batch__in=batches)
    return list(rows.values_list("document", flat=True).distinct())


def write_choices(project: Project, documents: Collection[int]) -> None:
    """Replaces these documents' choices: by the gold's where there is gold, or else by those of all who finished.

    The caller holds the learner's lock.
    """
    work: dict[int, list[Annotations]] = defaultdict(list)
    sheets = Worksheet.objects.of(project).final().filter(document__in=documents)
    for document, own in sheets.values_list("document", "annotations"):
        work[document].append(own)
    work |= {gold.pk: [gold.annotations] for gold in Gold.objects.of(project).settled().filter(document__in=documents)}
    scheme, rows = project.scheme, []
    for stored in StoredDocument.objects.filter(id__in=list(work)).only("batch", "text", "source_text"):
        made = {one for own in work[stored.id] for one in choices_in(for_linker(stored, scheme.resolved(own).spans))}
        rows += [
            (stored.id, stored.batch_id, text_of(stored), *choice, cue)
            for choice in sorted(made)
            if scheme.by_reference[choice.label].concept_ids and _fits(choice.phrase) and _fits(choice.concept)
            for cue in sorted(choice.cues)
        ]
    ChosenConcept.objects.filter(document__in=documents).delete()
    insert_rows(ChosenConcept, _COLUMNS, rows, project=project)


def _fits(text: str) -> bool:
    return len(text) <= ChosenConcept.LONGEST and "\0" not in text
