"""The Gold tab's page on which a lead hands documents to adjudicators."""

from functools import partial

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from annotator.access import Access, Request, page
from annotator.models import Project
from annotator.views.forms import Form, page_of
from annotator.wording import some
from curation import overview
from curation.adjudication import adjudicating, job
from curation.adjudication.serializers import NewAdjudication


@page(Access.LEAD)
def adjudication(request: Request, project: Project) -> HttpResponse:
    standing = overview.standing(project)
    waiting = standing["undecided"] + standing["outdated_adjudicated"]
    documents = adjudicating.UNDECIDED if waiting else adjudicating.DIFFERING
    form = Form(request, NewAdjudication, {"adjudicators": [request.user.username], "documents": documents})
    if form.submits(partial(job.hand_out, project)):
        if isinstance(handed := form.result, adjudicating.HandedOut):
            alone = {share.user for share in handed.assignments} == {request.user}
            # The workspace shows no messages, and on the page after it the first sentence would be old news.
            if outcome := _outcome(**handed.counts() | ({"documents": 0} if alone else {})):
                messages.success(request, outcome)
            if alone:
                return redirect("workspace", project.slug, handed.assignments[0].id)
        return redirect("gold-adjudication", project.slug)
    shown = page_of(request, overview.panels(project), 25)
    context = {"form": form, "standing": standing, "page": shown, "rows": overview.with_shares(project, list(shown))}
    context["hand_outs"] = [(one, _outcome(**job.counts_of(one))) for one in job.latest(project)]
    return render(request, "curation/adjudication.html", context)


def _outcome(documents: int, unanimous: int, in_progress: int) -> str:
    told = [
        (documents, "Handed out {}."),
        (unanimous, "All annotators agree on {}, which went straight into the gold."),
        (in_progress, "Left {} for later, as someone is still labelling."),
    ]
    return " ".join(text.format(some(n, "document")) for n, text in told if n)
