"""Where the apps above store a document's suggestions."""

from collections.abc import Mapping

from django.db import transaction

from annotator import signals
from annotator.db.bulk import update_rows
from annotator.models import StoredDocument
from annotator.text import Annotations


@transaction.atomic
def store_suggestions(by_document: Mapping[int, Annotations], pipeline_version: str) -> int:
    """Replaces the suggestions of those of the documents that no browser has fetched yet. Labels are ids."""
    unfrozen = StoredDocument.objects.filter(id__in=list(by_document), frozen=False).order_by("batch", "position")
    ids = list(unfrozen.select_for_update(no_key=True).values_list("id", flat=True))
    update_rows(
        StoredDocument, ["suggestions", "pipeline_version"], [(by_document[i], pipeline_version, i) for i in ids]
    )
    signals.suggestions_stored.send(StoredDocument, documents=ids)
    return len(ids)
