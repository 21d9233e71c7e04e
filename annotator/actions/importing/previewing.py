"""Goes through an import's decisions without storing anything."""

from typing import Any

from annotator.actions.importing import overlays
from annotator.actions.importing.annotations import AnnotationImport
from annotator.actions.importing.keeping import kept_by
from annotator.actions.importing.matching import KNOWN, Matching, chunks
from annotator.actions.importing.outcome import in_words
from annotator.actions.importing.staging import Stage
from annotator.formats import Notices
from annotator.models import Project
from annotator.progress import ProgressCallback, no_progress


def foresee(
    project: Project, stage: Stage, notices: Notices, progress: ProgressCallback = no_progress
) -> dict[str, Any]:
    """What importing it now would do. It adds the notices that the import would give."""
    annotations, matching = AnnotationImport(project, stage, notices), Matching(project, notices)
    mapping = annotations.labels.mapping
    documents = known = changed = 0
    # Spans that are only suggested give no notices, and that is the usual import.
    has_notices = annotations.role in ("annotations", "gold") or not stage.survey.has_only_spans
    for chunk in chunks(stage):
        new, found = matching.sort(chunk)
        documents, known = documents + len(new), known + len(found)
        for copies in new.values() if has_notices else ():
            list(annotations.items_for((0, 0, 0), copies))  # for what it refuses or leaves out
        if items := [item for stored, copies in found for item in annotations.items_for(stored[:3], copies)]:
            changed += overlays.foresee(mapping.scheme, annotations.role, kept_by(mapping), items, notices)
        progress(documents + known, len(stage))
    annotations.note_labels()
    notices.add(KNOWN, count=known)
    batches = -(-documents // stage.options.batch_size)
    return {
        "summary": in_words(documents, batches, changed, annotations.role),
        "new": documents,
        "batches": batches,
        "known": known,
        "changed": changed,
        "new_labels": annotations.labels.new,
        "people": annotations.credited,
    }
