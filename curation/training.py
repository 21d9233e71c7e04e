"""What the workspace shows and refuses in training, where a person labels documents that have gold."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _

from annotator.actions.saving import Change
from annotator.concept_names import names_of_each
from annotator.errors import InputError
from annotator.models import Assignment, Gold, Project, State, Worksheet
from annotator.text import Annotations, Scheme, Span
from annotator.text.concepts import agreement_key
from annotator.text.layer_pairing import pair_versions
from annotator.text.layers import Layer, asks_for_id
from metrics.measures.matches import Matches, count_pairing

BESIDE_SPANS: tuple[Layer, ...] = ("relations", "categories")


def extras(project: Project, worksheets: Sequence[Worksheet]) -> dict[int, dict[str, Any]]:
    """The gold and the score, for finished worksheets only."""
    finished = [sheet for sheet in worksheets if sheet.state == State.FINISHED]
    if not finished:
        return {}
    scheme, shown = project.scheme, {}
    answers = _answers(scheme, finished[0].assignment_id)
    scored = {pk: _matches(scheme, *answer) for pk, answer in answers.items()}
    ids = {pk: _ids(scheme, *answer) for pk, answer in answers.items()}
    with_ids = {pk: matches + _id_matches(ids[pk]) for pk, matches in scored.items()}
    so_far = sum(with_ids.values(), Matches())
    given = {
        sheet.id: [span.concept for side in answers[sheet.id] for span in side.spans]
        for sheet in finished
        if ids.get(sheet.id)
    }
    names = names_of_each(project, given)
    for sheet in finished:
        answer, matches = answers.get(sheet.id), scored.get(sheet.id, Matches())
        shown[sheet.id] = {
            "gold": answer and answer[0].bare().spans,
            **(_verdicts(scheme, *answer) if answer else {}),
            **_counts(matches),
            "f": with_ids.get(sheet.id, matches).f("lenient"),
            "batch": {"documents": len(scored), "f": so_far.f("lenient")},
        }
        if compared := ids.get(sheet.id):
            wrong = [{"gold": gold.bare(), "own": own.bare()} for gold, own in compared if not _same_id(gold, own)]
            shown[sheet.id] |= {"ids": {"compared": len(compared), "wrong": wrong}, "names": names[sheet.id]}
    return shown


def result(project: Project, assignment: Assignment) -> dict[str, Any] | None:
    """The score of the whole batch, if any of it has been finished."""
    scheme = project.scheme
    if not (answers := _answers(scheme, assignment.id).values()):
        return None
    matches = sum((_matches(scheme, *answer) for answer in answers), Matches())
    compared = [pair for answer in answers for pair in _ids(scheme, *answer)]
    ids = _id_matches(compared)
    return {
        **_counts(matches),
        "f": (matches + ids).f("lenient"),
        "concepts": {"right": ids.exact, "all": len(compared)},
    }


def _answers(scheme: Scheme, assignment_id: int) -> dict[int, tuple[Annotations, Annotations]]:
    """The gold and the person's own annotations, by the id of each finished worksheet that has gold."""
    done = Worksheet.objects.filter(assignment=assignment_id, state=State.FINISHED)
    done = done.filter(Exists(Gold.objects.settled().filter(pk=OuterRef("document"))))
    rows = done.values_list("id", "document__gold__annotations", "annotations")
    return {pk: (scheme.resolved(gold), scheme.resolved(own)) for pk, gold, own in rows}


def _counts(matches: Matches) -> dict[str, int]:
    return {
        "exact": matches.exact,
        "partial": matches.partial,
        "missed": matches.only_first,
        "extra": matches.only_second,
    }


def _ids(scheme: Scheme, gold: Annotations, own: Annotations) -> list[tuple[Span, Span]]:
    """Each gold span that has an id which its label asks for, with the answer's span for it, if there is one."""
    asked = {span.key for span in gold.spans if span.concept and asks_for_id(scheme, span)}
    if not asked:
        return []
    paired = pair_versions("spans", gold, own, scheme)
    return sorted(
        (pair for pair in paired.identical + paired.boundary if pair[0].key in asked), key=lambda pair: pair[0].key
    )


def _same_id(gold: Span, own: Span) -> bool:
    return agreement_key(gold.concept) == agreement_key(own.concept)


def _id_matches(compared: Sequence[tuple[Span, Span]]) -> Matches:
    """An id counts as a span does: a wrong one is both missed and extra."""
    wrong = [own for gold, own in compared if not _same_id(gold, own)]
    given = sum(bool(own.concept) for own in wrong)
    return Matches(exact=len(compared) - len(wrong), only_first=len(wrong), only_second=given)


def _matches(scheme: Scheme, gold: Annotations, own: Annotations) -> Matches:
    """Of all three layers together. A link between spans with other boundaries counts as those spans do."""
    layers: tuple[Layer, ...] = ("spans", *_in_use(gold, own))
    by_layer = (count_pairing(pair_versions(layer, gold, own, scheme)) for layer in layers)
    return sum((matches for by_label in by_layer for matches in by_label.values()), Matches())


def _verdicts(scheme: Scheme, gold: Annotations, own: Annotations) -> dict[str, Any]:
    """Which links and categories the answer has right, has missed, and has beyond the gold."""
    pairings = {layer: pair_versions(layer, gold.bare(), own.bare(), scheme) for layer in _in_use(gold, own)}
    return {
        layer: {
            "right": [one for one, _own in paired.identical + paired.boundary],
            "missed": paired.only_first,
            "extra": paired.only_second,
        }
        for layer, paired in pairings.items()
    }


def _in_use(*sides: Annotations) -> list[Layer]:
    return [layer for layer in BESIDE_SPANS if any(getattr(side, layer) for side in sides)]


def check(sheet: Worksheet, change: Change) -> None:
    """Refuses to change an answer once its gold has been shown."""
    if sheet.state == State.FINISHED and change.kind in ("edit", "skip", "unfinish"):
        raise InputError(_("You have seen the gold of this document, so your answer stays as it was."))
