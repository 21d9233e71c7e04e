"""Where the gold stands, for its pages and API routes: the counts, the adjudications and the documents."""

from collections import defaultdict
from typing import Any

from django.db.models import Count, Exists, OuterRef, Prefetch, QuerySet

from annotator.models import UNFINISHED, Assignment, Gold, Project, Purpose, StoredDocument, User, Worksheet
from annotator.models.work import JUDGING
from annotator.queries import progress
from annotator.queries.finding import find_documents, yet_to_label
from curation.models import Panel


def standing(project: Project) -> dict[str, int]:
    """Documents by the origin of their gold, those labelled that have none, and those that adjudicators have."""
    by_origin = dict(Gold.objects.of(project).values_list("origin").annotate(Count("pk")))
    outdated = dict(_outdated(project).values_list("origin").annotate(Count("pk")))
    finished = Exists(Worksheet.objects.final().filter(document=OuterRef("pk")))
    judging = Worksheet.objects.filter(assignment__in=_judging(project), state__in=UNFINISHED)
    with_people = dict(judging.values_list("purpose").annotate(Count("document", distinct=True)))
    return {
        **{origin: by_origin.get(origin, 0) for origin in Gold.Origin.values},
        "settled": sum(by_origin.values()) - by_origin.get(Gold.Origin.UNDECIDED, 0) - sum(outdated.values()),
        "outdated": sum(outdated.values()),
        "outdated_adjudicated": outdated.get(Gold.Origin.ADJUDICATED, 0),
        "without_gold": StoredDocument.objects.of(project).filter(finished, gold=None).count(),
        "in_adjudication": with_people.get(Purpose.ADJUDICATION, 0),
        "in_consensus": with_people.get(Purpose.CONSENSUS, 0),
    }


def _outdated(project: Project) -> QuerySet[Gold]:
    return Gold.objects.of(project).exclude(origin=Gold.Origin.UNDECIDED).outdated()


def _judging(project: Project) -> QuerySet[Assignment]:
    return Assignment.objects.of(project).filter(purpose__in=JUDGING)


def panels(project: Project) -> QuerySet[Panel]:
    return Panel.objects.filter(batch__project=project, batch__visible=True).select_related("batch").order_by("-id")


def with_shares(project: Project, shown: list[Panel]) -> list[dict[str, Any]]:
    """Each panel with the progress of its adjudicators' assignments."""
    shares = progress.of_assignments(_judging(project).filter(batch__in={panel.batch_id for panel in shown}))
    by_panel = defaultdict(list)
    for share in shares:
        if share.total:
            by_panel[share.assignment.batch_id, share.assignment.round].append(share)
    return [{"panel": panel, "shares": by_panel[panel.batch_id, panel.round]} for panel in shown]


def gold_documents(
    project: Project, viewer: User, *, origin: str = "", outdated: bool = False, **search: Any
) -> QuerySet[StoredDocument]:
    """The documents with gold that fit the search, each with `gold.is_current`, but none that the viewer must label."""
    documents = find_documents(project, **search).select_related("batch").exclude(id__in=yet_to_label(project, viewer))
    documents = documents.prefetch_related(Prefetch("gold", Gold.objects.with_currency()))
    if outdated:
        documents = documents.filter(gold__in=_outdated(project))
    return documents.filter(gold__origin=origin) if origin else documents.filter(gold__isnull=False)
