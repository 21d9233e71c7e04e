"""Works out a correction from a search's lines, keeps it as a preview, and applies just what that showed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import Any
from uuid import uuid4

import msgspec
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils import timezone

from annotator import jobs, wording
from annotator.chunks import chunked
from annotator.concept_names import names_of
from annotator.errors import InputError
from annotator.models import Job, Priority, Project, User
from annotator.progress import ProgressCallback, no_progress
from annotator.queries.finding import yet_to_label
from annotator.text.concepts import has_prefixes, split_ids
from annotator.text.edits import Edit
from curation.concordance.lines import Line
from curation.concordance.mending import Action, Mended, Outcome, mend
from curation.concordance.query import Query, parse
from curation.concordance.results import Cursor, count, page_of_lines
from curation.concordance.search import Search
from curation.concordance.ticks import Ticks
from curation.corrections import correcting
from curation.corrections.reading import held_gold
from curation.models import Correction, CorrectionPreview
from curation.work import DOCUMENTS_A_PAGE

JOB = "preview-correction"
AT_ONCE = 500  # documents that a request goes through itself
KEEP = timedelta(days=7)


class Order(msgspec.Struct):
    """What a person asked for."""

    query: str
    ticks: Ticks
    action: Action


class Plan(msgspec.Struct):
    """All that a preview shows. It holds no text."""

    documents: dict[int, Mended] = {}
    gone: int = 0  # ticked lines that the search no longer finds

    @property
    def outcomes(self) -> list[Outcome]:
        return [outcome for mended in self.documents.values() for outcome in mended.outcomes]

    @property
    def edits(self) -> dict[int, list[Edit]]:
        return {pk: mended.edits for pk, mended in self.documents.items() if mended.edits}

    def summary(self) -> dict[str, Any]:
        reasons = Counter(outcome.passed_over for outcome in self.outcomes) + Counter(changed=self.gone)
        return {
            "changes": reasons.pop("", 0),
            "documents": len(self.edits),
            "passed_over": dict(reasons.most_common()),
            "relations_moved": sum(one.relations_moved for one in self.documents.values()),
            "relations_removed": sum(one.relations_removed for one in self.documents.values()),
        }


def start(project: Project, user: User, *, query: Query, ticks: Ticks, action: Action) -> CorrectionPreview:
    """A large one is left to a job, and has no plan until that is done."""
    search = Search(project, user, query)
    if not query:
        raise InputError("Search for something first.", field="q")
    if action.verb == "resize" and not (action.words or search.criteria.find):
        raise InputError("Write the words that the spans should cover.", field="words")
    if action.concept and not _is_an_id(action.concept, project, user):
        cause = f"“{action.concept}” is not a concept id. After typing a name, pick its id from the list that opens."
        raise InputError(cause, field="concept")
    order = Order(str(query), ticks, action)
    preview = CorrectionPreview(project=project, user=user, order=msgspec.to_builtins(order), token=uuid4().hex)
    if len(ticks.among(search.candidates)) <= AT_ONCE:
        _work_out(preview, search, no_progress)
    with transaction.atomic():
        CorrectionPreview.objects.filter(project=project, created_at__lt=timezone.now() - KEEP).only("id").delete()
        preview.save()
        if preview.plan is None:
            preview.job = jobs.enqueue(JOB, project, {"preview": preview.id}, priority=Priority.WAITED_FOR)
            preview.save(update_fields=["job"])
    return preview


def _is_an_id(concept: str, project: Project, user: User) -> bool:
    """Without a prefix it could be a name that was typed to look it up, so the project must know it as an id."""
    if has_prefixes(concept) or set(ids := split_ids(concept)) <= names_of(project, ids).keys():
        return True
    return bool(page_of_lines(Search(project, user, Query(filters={"concept": concept})), Cursor(), 1).lines)


def own(project: Project, user: User, preview_id: int) -> CorrectionPreview:
    """Another lead may have yet to label its documents, so only its author reaches it."""
    return get_object_or_404(CorrectionPreview, id=preview_id, project=project, user=user)


def again(preview: CorrectionPreview) -> CorrectionPreview:
    """A new preview of the same action on the same lines, as they are now."""
    order = order_of(preview)
    return start(preview.project, preview.user, query=parse(order.query), ticks=order.ticks, action=order.action)


def run_job(job: Job, progress: jobs.Progress) -> None:
    if preview := CorrectionPreview.objects.filter(id=job.payload["preview"], plan=None).first():
        _work_out(preview, Search(preview.project, preview.user, parse(order_of(preview).query)), progress)
        preview.save(update_fields=["plan"])


def order_of(preview: CorrectionPreview) -> Order:
    return msgspec.convert(preview.order, Order)


def plan_of(preview: CorrectionPreview) -> Plan | None:
    """As its author may see it today."""
    if preview.plan is None:
        return None
    plan = msgspec.json.decode(preview.plan, type=Plan)
    for pk in yet_to_label(preview.project, preview.user):  # they may have been given it since
        plan.documents.pop(pk, None)
    return plan


def sentence_of(preview: CorrectionPreview, changes: int) -> str:
    query = parse(order_of(preview).query)
    mentions = wording.some(changes, "mention")
    sought = f"of “{query.words}”" if query.words else f"found by “{query}”"
    return order_of(preview).action.sentence(preview.project.scheme, f"{mentions} {sought}")


def correction_of(preview: CorrectionPreview) -> Correction | None:
    return Correction.objects.filter(project=preview.project_id, token=preview.token).first()


def apply(preview: CorrectionPreview) -> None:
    """Makes the correction, or queues it as the preview's `job` if it is large. Doing it twice is doing it once.

    Raises `correcting.Refused`, and changes nothing, if the gold no longer takes one of the edits.
    """
    if correction_of(preview) or (preview.plan is not None and preview.job and preview.job.is_active):
        return
    if not (plan := plan_of(preview)):
        raise InputError("The preview is not ready yet.")
    told = {"kind": Correction.Kind.SEARCH, "sentence": sentence_of(preview, plan.summary()["changes"])}
    made = correcting.submit(preview.project, preview.user, plan.edits, token=preview.token, **told)
    preview.job = made if isinstance(made, Job) else None
    preview.save(update_fields=["job"])


def _work_out(preview: CorrectionPreview, search: Search, progress: ProgressCallback) -> None:
    project, order, plan = preview.project, order_of(preview), Plan()
    ticks, action = order.ticks, order.action
    usual = _usual_concept(preview, search, action)
    found, unfound, changes = ticks.lines(search, progress), set(ticks.only or ()), 0
    for page in map(dict, chunked(found, DOCUMENTS_A_PAGE)):
        held = held_gold(project, [pk for pk in page if pk not in search.withheld])
        for pk, lines in page.items():
            unfound.difference_update(line.key for line in lines if unfound)
            if pk not in held:
                plan.documents[pk] = Mended(
                    list(_passed_over(lines, "withheld" if pk in search.withheld else "no gold")), []
                )
                continue
            plan.documents[pk] = mended = mend(project.scheme, action, lines, held[pk].annotations, usual)
            changes += len(mended.edits)
        correcting.check_size(len(plan.documents), changes, "Narrow the search down.")
    plan.gone = len(unfound)
    preview.plan = msgspec.json.encode(plan).decode()


def _passed_over(lines: Sequence[Line], reason: str) -> Iterator[Outcome]:
    return (Outcome(line.document.id, line.start, line.end, passed_over=reason) for line in lines)


def _usual_concept(preview: CorrectionPreview, search: Search, action: Action) -> str:
    """The id that most of the gold's mentions of these very words have, under the label that they are to get."""
    words = search.query.words
    if action.verb != "label" or action.concept or not words or "*" in words:
        return ""
    name = preview.project.scheme.by_reference[action.label].name
    like = count(
        Search(preview.project, preview.user, Query(words, filters={"in": "gold", "label": name, "is": "exact"}))
    )
    return next((concept for concept, uses in like.concepts.items() if 2 * uses > like.lines), "")
