"""The lead's pages on reviews, the reviewer's workspace, and what the annotator sees."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial

from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie

from annotator.access import Access, Request, button, page
from annotator.models import Gold, Project
from annotator.queries.finding import yet_to_label
from annotator.views.batches import just_imported
from annotator.views.forms import Form, page_of
from annotator.views.workspace import starting_place, view_of, workspace_page
from curation import overview
from curation.corrections.describing import described
from curation.models import Review, ReviewItem, Verdict
from curation.review import feedback, figures, starting
from curation.review.serializers import ReviewChoices
from curation.review.workspace import ReviewWorkspace, items_of
from metrics.views.figures import READ


@page(Access.LEAD, READ)
def front(request: Request, project: Project) -> HttpResponse:
    return redirect("reviews", project.slug)


@page(Access.LEAD)
def reviews(request: Request, project: Project) -> HttpResponse:
    rates = figures.rates(project)
    others = (rate.person for rate in rates if rate.person != request.user.username)
    form = Form(request, ReviewChoices, {"of": request.GET.get("of", next(others, ""))})
    if form.submits(partial(starting.start_review, project, request.user)):
        if form.result.reviewer == request.user:
            return redirect("review-work", project.slug, form.result.id)
        messages.success(request, f"{form.result.reviewer} will find the review on their home page.")
        return redirect("reviews", project.slug)
    shown = page_of(request, figures.reviews_of(project), 20)
    for review in shown:
        starting.waits_for(review)
    tallies, samples = figures.tallies(shown), figures.samples(project, shown)
    context = {
        "form": form,
        "rates": rates,
        "has_gold": Gold.objects.of(project).exists(),
        "imported": just_imported(request, project),
        "page": shown,
        "rows": [(review, tallies[review.id], samples.get(review.id)) for review in shown],
    }
    return render(request, "curation/review/reviews.html", context)


@page(Access.LEAD, READ)
def review(request: Request, project: Project, review_id: int) -> HttpResponse:
    found = get_object_or_404(figures.reviews_of(project), id=review_id)
    starting.waits_for(found)
    told = items_of(found).exclude(verdict="").exclude(verdict=Verdict.ACCEPTED, note="")
    shown = page_of(request, told.exclude(document__in=yet_to_label(project, request.user)).select_related("document"))
    context = {
        "review": found,
        "tally": figures.tallies([found])[found.id],
        "sample": figures.samples(project, [found]).get(found.id),
        "without_gold": overview.standing(project)["without_gold"],
        "page": shown,
        "items": [(item, described(project.scheme, item.document.text, item.edits)) for item in shown],
    }
    return render(request, "curation/review/review.html", context)


@button(Access.LEAD)
def end(request: Request, project: Project, review_id: int) -> HttpResponse:
    starting.end_review(get_object_or_404(project.reviews, id=review_id))
    return redirect("reviews", project.slug)


@page(Access.MEMBER, methods=("GET",))
@never_cache
@ensure_csrf_cookie
def work(request: Request, project: Project, review_id: int) -> HttpResponse:
    found = get_object_or_404(project.reviews, reviewer=request.user, id=review_id)
    if job := starting.waits_for(found):
        return render(request, "curation/review/waiting.html", {"job": job})
    workspace, own = ReviewWorkspace(found), [project.slug, found.id]
    place, near = starting_place(request, workspace.overview(), view_of(found.items.order_by("id"), "document__text"))
    back = reverse("review", args=own) if request.leads else reverse("home")
    start = {
        "urls": {name: reverse(f"api-review-{name}", args=own) for name in ("sync", "candidates")} | {"back": back},
        "title": _title(found),
        **place,
        "worksheets": workspace.sent(workspace.documents(near)),
    }
    return workspace_page(request, project, start)


@page(Access.MEMBER, READ)
def own_feedback(request: Request, project: Project) -> HttpResponse:
    shown = page_of(request, feedback.shown_to(project, request.user), 30)
    items = [(item, described(project.scheme, item.document.text, item.edits, short=True)) for item in shown]
    ReviewItem.objects.filter(id__in=[item.id for item in shown if not item.is_seen]).update(is_seen=True)
    context = {
        "page": shown,
        "items": items,
        "reviewed": feedback.verdicts_on([project], request.user).values("document").distinct().count(),
        "withheld": feedback.feedback([project], request.user, withheld=True).count(),
    }
    return render(request, "curation/review/feedback.html", context)


def home_panels(request: Request, projects: Sequence[Project]) -> dict[int, str]:
    """For the home page, by project: the reviews that the person has to do, and those of their own work."""
    own = Review.objects.filter(reviewer=request.user, project__in=projects)
    own = own.select_related("project", "reviewer", "annotator").order_by("id")
    tallies, to_do = figures.tallies(list(own)), defaultdict(list)
    for one in own:
        if tallies[one.id].left or one.drawn_from is None:
            to_do[one.project_id].append((one, _title(one), tallies[one.id]))
    reviewed = set(feedback.verdicts_on(projects, request.user).values_list("review__project", flat=True).distinct())
    news: Counter[int] = Counter()
    if reviewed:
        unseen = feedback.feedback(projects, request.user).filter(is_seen=False)
        news.update(dict(unseen.values_list("review__project").annotate(Count("id"))))
    return {
        project.id: render_to_string(
            "curation/review/home.html",
            {
                "project": project,
                "to_do": to_do[project.id],
                "is_reviewed": project.id in reviewed,
                "news": news[project.id],
            },
        )
        for project in projects
        if project.id in to_do or project.id in reviewed
    }


def _title(review: Review) -> str:
    if review.annotator:
        return _("Review of the work of %(name)s") % {"name": review.annotator.username}
    return _("Review of the gold")
