"""What the workspace shows and refuses in training, where a person labels documents that have gold."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Exists, OuterRef

from annotator.actions.saving import Change
from annotator.errors import InputError
from annotator.models import Gold, Project, State, Worksheet
from annotator.text import Annotations, Scheme
from metrics.measures.matches import Matches, by_label


def extras(project: Project, worksheets: Sequence[Worksheet]) -> dict[int, dict[str, Any]]:
    """The gold and the score, for finished worksheets only."""
    finished = [sheet for sheet in worksheets if sheet.state == State.FINISHED]
    if not finished:
        return {}
    scheme, shown = project.scheme, {}
    done = Worksheet.objects.filter(assignment=finished[0].assignment_id, state=State.FINISHED)
    done = done.filter(Exists(Gold.objects.settled().filter(pk=OuterRef("document"))))
    rows = done.values_list("id", "document__gold__annotations", "annotations")
    scored = {pk: (gold, _matches(scheme, gold, own)) for pk, gold, own in rows}
    so_far = sum((matches for gold, matches in scored.values()), Matches())
    for sheet in finished:
        gold, matches = scored.get(sheet.id, (None, Matches()))
        shown[sheet.id] = {
            "gold": None if gold is None else scheme.resolved(gold).bare().spans,
            "exact": matches.exact,
            "partial": matches.partial,
            "missed": matches.only_first,
            "extra": matches.only_second,
            "f": matches.f("lenient"),
            "batch": {"documents": len(scored), "f": so_far.f("lenient")},
        }
    return shown


def _matches(scheme: Scheme, gold: Annotations, own: Annotations) -> Matches:
    return sum(by_label(scheme.resolved(gold).spans, scheme.resolved(own).spans).values(), Matches())


def check(sheet: Worksheet, change: Change) -> None:
    """Refuses to change an answer once its gold has been shown."""
    if sheet.state == State.FINISHED and change.kind in ("edit", "skip", "unfinish"):
        raise InputError("You have seen the gold of this document, so your answer stays as it was.")
