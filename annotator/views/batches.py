"""The lead's pages of batches, where work is assigned and moved."""

import re
from functools import partial

import msgspec
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse

from annotator import wording
from annotator.access import Access, Request, button, page
from annotator.actions import assigning, reassigning, regrouping, rounds
from annotator.actions.importing import ImportOutcome
from annotator.concept_names import names_on_page
from annotator.models import Assignment, Batch, Job, Project, State
from annotator.queries import progress
from annotator.queries.assignable import can_move, default_people
from annotator.queries.finding import as_seen_by, yet_to_label
from annotator.serializers import checked
from annotator.serializers.assigning import NewAssignments, NewRound, Reassignment
from annotator.views.forms import Form, page_of


@page(Access.LEAD)
def batches(request: Request, project: Project) -> HttpResponse:
    plan = assigning.default_plan(project)
    initial = {
        "people": default_people(project),
        "condition": plan.condition,
        "control_percent": round(plan.control_share * 100),
    }
    form = Form(request, NewAssignments, initial)
    if form.submits(partial(assigning.assign, project)):
        if people := {assignment.user_id for assignment in form.result}:
            messages.success(request, f"Assigned. {len(people)} {pluralize(len(people), 'person,people')} can start.")
        else:
            cause = "each of those documents has as many people as you asked for, or these people have had it already"
            messages.warning(request, f"Nothing new to assign: {cause}.")
        return redirect(reverse("batches", args=[project.slug], query={"page": request.GET.get("page", 1)}))
    listed = Batch.objects.of(project).select_related("upload").order_by("number")
    # A new batch would otherwise be on the last page, with all of a large pool ticked beside it.
    only = listed.filter(number__in=re.findall(r"[0-9]{1,9}", request.GET.get("only", "")[:1000]))
    shown = page_of(request, only or listed, 100)
    rows = progress.of_batches(shown)
    # What is left of an import that batches were taken from is a pool, which one click must not give away.
    drawn_on = listed.filter(arrivals__isnull=False).values("upload")
    pool = set() if only else set(listed.filter(upload__in=drawn_on, arrivals=None).values_list("id", flat=True))
    unassigned = [str(row.batch.number) for row in rows if not row.total and row.batch.id not in pool]
    shares = (share for row in rows for share in row.shares if share.left)
    own_work = (share.assignment for share in shares if share.assignment.user == request.user)
    context = {
        "page": shown,
        "rows": rows,
        "form": form,
        "only": bool(only),
        "is_member": project.memberships.filter(user=request.user, active=True).exists(),  # an admin need not be
        "has_unassigned": listed.filter(assignments=None).exists(),
        "with_spans": sum(row.has_imported_spans for row in rows),
        "imported": just_imported(request, project),
        "ticked": request.POST.getlist("batches") if form.sent else unassigned,
        "own_work": next(own_work, None),
        "team_sizes": range(2, project.memberships.able().count() + 1),
        "suggesting": Job.objects.active().filter(project=project, batch__isnull=False).exists(),
        "uploads": project.uploads.filter(outcome=None, job__isnull=False).defer("preview").order_by("-id")[:5],
    }
    return render(request, "annotator/batches/list.html", context)


def just_imported(request: Request, project: Project) -> ImportOutcome | None:
    named = request.GET.get("imported", "")
    upload = project.uploads.exclude(outcome=None).filter(id=named).first() if named.isdecimal() else None
    return msgspec.convert(upload.outcome, ImportOutcome) if upload else None


@page(Access.LEAD)
def batch(request: Request, project: Project, number: int) -> HttpResponse:
    shown = get_object_or_404(Batch.objects.of(project), number=number)
    form = Form(request, NewRound)
    if form.submits(partial(rounds.reopen, project, shown)):
        messages.success(request, f"Round {shown.round} has started.")
        return redirect("batch", project.slug, number)
    skipped = shown.worksheets.filter(state=State.SKIPPED).select_related("user", "document").order_by("position")
    [row] = progress.of_batches([shown])
    listed = page_of(request, as_seen_by(project, request.user, shown.documents.order_by("position")))
    context = {
        "row": row,
        "is_gathered": not row.shares and shown.arrivals.exists(),
        "movable": [share.assignment for share in row.shares if can_move(share.assignment)],
        "form": form,
        "team": project.memberships.able().select_related("user").order_by("user__username"),
        "skipped": skipped.exclude(document__in=yet_to_label(project, request.user))[:100],
        "page": listed,
        "concept_names": names_on_page(project, (one.suggestions for one in listed)),
    }
    return render(request, "annotator/batches/batch.html", context)


@button(Access.LEAD)
def reassign(request: Request, project: Project, assignment_id: int) -> HttpResponse:
    assignment = get_object_or_404(Assignment.objects.of(project), id=assignment_id)
    given = checked(Reassignment, {"to": list(filter(None, request.POST.getlist("to")))}, project=project)
    if moved := reassigning.reassign(project, assignment, **given):
        messages.success(request, f"{'Moved' if given['to'] else 'Took back'} {moved} document{pluralize(moved)}.")
    else:
        messages.warning(request, "Nothing moved: they already have those documents.")
    return redirect("batch", project.slug, assignment.batch.number)


@button(Access.LEAD)
def put_back(request: Request, project: Project, number: int) -> HttpResponse:
    moved = regrouping.put_back(project, get_object_or_404(Batch.objects.of(project), number=number))
    homes = wording.batches([one.number for one in moved.batches])
    staying = f" {moved.staying:,} stayed, since their batch has been given to people or deleted." * bool(moved.staying)
    messages.success(request, f"Put {wording.some(moved.documents, 'document')} back into {homes}.{staying}")
    return redirect("batches", project.slug)
