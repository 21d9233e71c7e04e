"""The workspace for a consensus, in which two adjudicators who differed record what they agree on.

Each has a worksheet for it, and neither overwrites the other's record without knowing.
"""

from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext as _
from msgspec import structs

from annotator.actions.gold import lock_documents
from annotator.actions.saving import Change
from annotator.errors import InputError
from annotator.models import Project, State, Worksheet
from annotator.queries.people import usernames
from annotator.text import Annotations, Scheme
from annotator.text.concepts import agreement_key
from curation.adjudication.workspace import Extras, check_judging, described, with_concept_names
from curation.gold.by_adjudicators import decided_alone, judging_sheets, recorded_consensus


def extras(project: Project, worksheets: Sequence[Worksheet]) -> Extras:
    """What each adjudicator decided alone, and any consensus that the other has recorded. It names no annotator."""
    judged = judging_sheets([sheet.document_id for sheet in worksheets]).filter(round=worksheets[0].round)
    by_document: dict[int, list[Worksheet]] = {sheet.document_id: [] for sheet in worksheets}
    for sheet in judged:
        by_document[sheet.document_id].append(sheet)
    names = usernames(project)

    def extra(sheet: Worksheet) -> dict[str, Any]:
        panel, recorded = by_document[sheet.document_id], None
        if other := _recorded_by_another(sheet, panel):
            layers = structs.asdict(_bare(project.scheme, other))
            recorded = {"worksheet": other.id, "by": names[other.user_id], "note": other.note, **layers}
        return described(decided_alone(project, panel), names, project.scheme) | {"recorded": recorded}

    return with_concept_names(project, {sheet.id: extra(sheet) for sheet in worksheets})


def check(sheet: Worksheet, change: Change) -> None:
    """Refuses a consensus that has no note, or that differs from the other's without saying that it replaces theirs."""
    check_judging(sheet, change)
    if change.kind == "submit" and not change.note.strip():
        raise InputError(_("Write a note on what you agreed, and why."))
    if change.kind != "submit" and not (change.kind == "edit" and sheet.finished_at):
        return
    lock_documents([sheet.document_id])  # of two who record together, the second waits here and then sees the first
    other = _recorded_by_another(sheet, list(judging_sheets([sheet.document_id]).filter(round=sheet.round)))
    scheme = sheet.batch.project.scheme
    if other is None or (change.kind == "submit" and _said(scheme, other) == _said(scheme, sheet)):
        return
    if change.replaces == other.id:
        Worksheet.objects.filter(id=other.id).update(state=State.WITHDRAWN)
        return
    # The document comes back to this person, with their annotations and note, and shows them the other's.
    sheet.state, sheet.finished_at, sheet.note = State.OPEN, None, change.note or sheet.note
    sheet.save(update_fields=["state", "finished_at", "note"])
    message = _("%(name)s has already recorded a consensus on %(document)s. Keep theirs, or replace it with yours.")
    raise InputError(message % {"name": other.user.username, "document": sheet.document.name})


def _recorded_by_another(sheet: Worksheet, panel: Sequence[Worksheet]) -> Worksheet | None:
    return next((other for other in reversed(recorded_consensus(panel)) if other.id != sheet.id), None)


def _said(scheme: Scheme, sheet: Worksheet) -> Annotations:
    return _bare(scheme, sheet).map_spans(lambda span: span.replace(concept=agreement_key(span.concept)))


def _bare(scheme: Scheme, sheet: Worksheet) -> Annotations:
    return scheme.resolved(sheet.annotations).bare()
