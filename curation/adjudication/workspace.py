"""What the workspace shows and refuses in adjudication."""

from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext as _

from annotator.actions.saving import Change
from annotator.concept_names import names_of_each
from annotator.errors import InputError
from annotator.models import Project, Purpose, Worksheet
from annotator.queries.people import usernames
from annotator.text import Scheme, Span
from annotator.text.annotations import LAYERS, kind_of
from annotator.text.layers import asks_for_id
from curation.gold.by_adjudicators import decided_alone, judging_sheets
from curation.gold.rules.details import spelt_alike
from curation.gold.rules.pool import awaiting_ids, disputed_concepts, shows_all_ids, values_given
from curation.gold.rules.rivals import by_question, clashes, rival_pairs
from curation.gold.rules.votes import Candidate, MarkedText, candidates_of
from curation.models import Panel
from curation.work import work_behind

Extras = dict[int, dict[str, Any]]
KEEPS_RIVALS = "keep rivals"  # the gesture of a submit that means to have several relations on the same two ends


def adjudication_extras(project: Project, worksheets: Sequence[Worksheet]) -> Extras:
    """What the annotators gave, for worksheets of one assignment. A blind panel gets no names."""
    work = work_behind(project, [sheet.document_id for sheet in worksheets])
    blind = Panel.objects.get(batch=worksheets[0].batch_id, round=worksheets[0].round).blind
    names = None if blind else usernames(project)
    extras = {sheet.id: described(work[sheet.document_id], names, project.scheme) for sheet in worksheets}
    return with_concept_names(project, extras)


def with_concept_names(project: Project, extras: Extras) -> Extras:
    """Adds what the disputed ids are called and what they mean, since no span of the pool has them."""
    disputed = {
        pk: [one for entry in extra["spans"] for one in entry.get("concepts", ())] for pk, extra in extras.items()
    }
    names = names_of_each(project, disputed)
    meanings = _meanings(project, set().union(*names.values()))
    return {
        pk: extra | {"names": names[pk], "meanings": {one: meanings[one] for one in names[pk] if one in meanings}}
        if names[pk]
        else extra
        for pk, extra in extras.items()
    }


def _meanings(project: Project, ids: set[str]) -> dict[str, dict[str, list[str]]]:
    """The synonyms and parents of all alike, so that none stands out as the one that the linker offered."""
    if not ids:
        return {}
    from preannotate.concepts.describing import known_among  # it loads numpy

    return {one.id: {"synonyms": one.synonyms, "parents": one.parents} for one in known_among(project, ids)}


def described(document: MarkedText, names: dict[int, str] | None, scheme: Scheme) -> dict[str, Any]:
    """Each span's disputed values and, if names may be shown, who marked each annotation."""
    layers: dict[str, list[dict[str, Any]]] = {"spans": []}
    for candidate in document.candidates():
        if (kind := kind_of(candidate.annotation)) == "span":
            entry = _of_span(candidate, names, scheme)
            if names or entry["disputed"] or "concepts" in entry:
                layers["spans"].append(entry)
        elif names:
            marks = [{"by": names[who]} for who in candidate.marks]
            layers.setdefault(LAYERS[kind], []).append({kind: candidate.annotation, "marks": marks})
    return {**layers, "people": names and [names[person] for person in document.spans]}


def _of_span(candidate: Candidate[Span], names: dict[int, str] | None, scheme: Scheme) -> dict[str, Any]:
    disputed = {name: values for name, values in values_given(candidate).items() if len(values) > 1}
    entry: dict[str, Any] = {"span": candidate.annotation, "disputed": disputed}
    if names:
        marks = zip(candidate.marks.items(), spelt_alike(candidate.marks.values()), strict=True)
        entry["marks"] = [{"by": names[who], "attributes": s.attributes, "concept": one} for (who, s), one in marks]
    if (concepts := disputed_concepts(candidate, scheme)) and (
        asks_for_id(scheme, candidate.annotation) or (not names and shows_all_ids(scheme, blind=True))
    ):
        entry["concepts"] = concepts
    return entry


def check_judging(sheet: Worksheet, change: Change) -> None:
    """Refuses a change once a later panel has the document, and a submit while rivals or disputed ids remain."""
    if not change.is_only_time and judging_sheets([sheet.document_id]).filter(round__gt=sheet.round):
        raise InputError(
            _("%s has been handed out again since, so this no longer decides its gold.") % sheet.document.name
        )
    if change.kind != "submit":
        return
    scheme, text = sheet.batch.project.scheme, sheet.document.text
    if pair := next(clashes(scheme, scheme.resolved(sheet.annotations)), None):
        one, other = (each.quote(text) or scheme.by_reference[each.label].name for each in pair)
        if isinstance(pair[0], Span):
            message = _("The spans on “%(one)s” and “%(other)s” cannot both stay. Keep one of them.")
        else:
            message = _("The categories “%(one)s” and “%(other)s” cannot both stay. Keep one of them.")
        raise InputError(message % {"one": one, "other": other})
    if any(not span.concept and asks_for_id(scheme, span) for span in sheet.annotations.spans):
        for span in awaiting_ids(scheme.resolved(sheet.annotations), _pooled(sheet).candidates(), scheme):
            message = _("“%(quote)s” was given different concept ids. Choose one, or NIL for none.")
            raise InputError(message % {"quote": span.quote(text)})
    if sheet.annotations.relations and change.gesture != KEEPS_RIVALS:
        _check_rival_relations(sheet)


def _pooled(sheet: Worksheet) -> MarkedText:
    """The work that it decides on: the annotators', or in a consensus the adjudicators'."""
    project = sheet.batch.project
    if sheet.purpose == Purpose.CONSENSUS:
        return decided_alone(project, list(judging_sheets([sheet.document_id]).filter(round=sheet.round)))
    return work_behind(project, [sheet.document_id])[sheet.document_id]


def _check_rival_relations(sheet: Worksheet) -> None:
    """Refuses two relations on the same ends that came from different people."""
    project = sheet.batch.project
    kept = {one.key for one in project.scheme.resolved(sheet.annotations).relations}
    still_there = [one for one in candidates_of(_pooled(sheet).relations) if one.annotation.key in kept]
    for answers in by_question(project.scheme, still_there):
        if pair := next(rival_pairs(answers), None):
            quote = pair[0].annotation.quote(sheet.document.text)
            raise InputError(
                f"“{quote}” still has rival links. Keep one of them, or finish with the gesture “{KEEPS_RIVALS}”."
            )
