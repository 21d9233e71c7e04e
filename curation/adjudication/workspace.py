"""What the workspace shows and refuses in adjudication and training."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _

from annotator.actions.saving import Change
from annotator.errors import InputError
from annotator.models import Gold, Project, State, User, Worksheet
from annotator.text import Annotations, Scheme
from curation.adjudication.verdicts import judging_sheets
from curation.gold_rules.pool import values_given
from curation.gold_rules.votes import MarkedText, candidates_of
from curation.models import Panel
from curation.work import work_behind
from metrics.measures.matches import Matches, by_label

Extras = dict[int, dict[str, Any]]


def adjudication_extras(project: Project, worksheets: Sequence[Worksheet]) -> Extras:
    """The worksheets are of one assignment."""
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


def training_extras(project: Project, worksheets: Sequence[Worksheet]) -> Extras:
    """The gold and the score, for finished worksheets only."""
    finished = [sheet for sheet in worksheets if sheet.state == State.FINISHED]
    if not finished:
        return {}
    scheme, extras = project.scheme, {}
    done = Worksheet.objects.filter(assignment=finished[0].assignment_id, state=State.FINISHED)
    done = done.filter(Exists(Gold.objects.settled().filter(pk=OuterRef("document"))))
    rows = done.values_list("id", "document__gold__annotations", "annotations")
    scored = {pk: (gold, _matches(scheme, gold, own)) for pk, gold, own in rows}
    so_far = sum((matches for gold, matches in scored.values()), Matches())
    for sheet in finished:
        gold, matches = scored.get(sheet.id, (None, Matches()))
        extras[sheet.id] = {
            "gold": None if gold is None else scheme.resolved(gold).bare().spans,
            "exact": matches.exact,
            "partial": matches.partial,
            "missed": matches.only_first,
            "extra": matches.only_second,
            "f": matches.f("lenient"),
            "batch": {"documents": len(scored), "f": so_far.f("lenient")},
        }
    return extras


def _matches(scheme: Scheme, gold: Annotations, own: Annotations) -> Matches:
    return sum(by_label(scheme.resolved(gold).spans, scheme.resolved(own).spans).values(), Matches())


def check_training(sheet: Worksheet, change: Change) -> None:
    if sheet.state == State.FINISHED and change.kind in ("edit", "skip", "unfinish"):
        raise InputError("You have seen the gold of this document, so your answer stays as it was.")
