"""What the workspace shows and refuses in adjudication."""

from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext as _

from annotator.actions.saving import Change
from annotator.errors import InputError
from annotator.models import Project, User, Worksheet
from curation.gold.by_adjudicators import judging_sheets
from curation.gold.rules.pool import values_given
from curation.gold.rules.votes import MarkedText, candidates_of
from curation.models import Panel
from curation.work import work_behind

Extras = dict[int, dict[str, Any]]


def adjudication_extras(project: Project, worksheets: Sequence[Worksheet]) -> Extras:
    """What the annotators gave each span, for worksheets of one assignment. A blind panel gets no names."""
    work = work_behind(project, [sheet.document_id for sheet in worksheets])
    blind = Panel.objects.get(batch=worksheets[0].batch_id, round=worksheets[0].round).blind
    names = None if blind else names_in(project)
    return {sheet.id: described(work[sheet.document_id], names) for sheet in worksheets}


def names_in(project: Project) -> dict[int, str]:
    return dict(User.objects.filter(memberships__project=project).values_list("id", "username"))


def described(document: MarkedText, names: dict[int, str] | None) -> dict[str, Any]:
    """Each span's disputed attributes and, if names may be shown, who marked it."""
    spans = []
    for candidate in candidates_of(document.spans):
        disputed = {name: values for name, values in values_given(candidate).items() if len(values) > 1}
        entry: dict[str, Any] = {"span": candidate.annotation, "disputed": disputed}
        if names:
            marks = candidate.marks.items()
            entry["marks"] = [{"by": names[who], "attributes": s.attributes, "concept": s.concept} for who, s in marks]
        if names or disputed:
            spans.append(entry)
    return {"spans": spans, "people": names and [names[person] for person in document.spans]}


def check_judging(sheet: Worksheet, change: Change) -> None:
    """Refuses a change once a later panel has the document, and a submit with spans that may not overlap."""
    if change.kind not in ("time", "lookup") and judging_sheets([sheet.document_id]).filter(round__gt=sheet.round):
        raise InputError(
            _("%s has been handed out again since, so this no longer decides its gold.") % sheet.document.name
        )
    if change.kind != "submit":
        return
    scheme = sheet.batch.project.scheme
    if pair := next(scheme.conflicts(scheme.resolved(sheet.annotations).spans), None):
        one, other = (span.quote(sheet.document.text) for span in pair)
        raise InputError(f"The spans on “{one}” and “{other}” cannot both stay. Keep one of them.")
