from functools import partial
from itertools import accumulate
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render

from annotator.access import Access, Request, button, page
from annotator.models import Project
from annotator.views.forms import Form
from preannotate.learning import actions
from preannotate.learning.chart import chart
from preannotate.learning.examples import latest_finished, learning_of
from preannotate.learning.holding_back import held_back
from preannotate.learning.replaying import MOST_DOCUMENTS
from preannotate.learning.serializers import LearnerMode, ReplayChoices
from preannotate.learning.status import latest_replay, status_of
from preannotate.views.answers import changed

TITLES = {"learner": "With the learner", "static": "Without it", "strings": "Repeating every phrase labelled before"}


@page(Access.LEAD)
def learner(request: Request, project: Project) -> HttpResponse:
    status = status_of(project)
    form = Form(request, LearnerMode, {"mode": status.mode})
    if form.submits(partial(actions.set_mode, project)):
        return changed(request, "Saved.", "learner")
    lines = {
        TITLES["learner"]: [score.learner_saved for score in status.curve],
        TITLES["static"]: [score.static_saved for score in status.curve],
    }
    ends = list(accumulate(score.documents for score in status.curve))
    context = {"status": status, "form": form, "chart": len(ends) > 1 and chart(ends, lines)}
    context["held_back"] = list(held_back(project, request.user).values())
    return render(request, "preannotate/learner/learner.html", context)


@button(Access.LEAD)
def learn_afresh(request: Request, project: Project) -> HttpResponse:
    was_paused = learning_of(project).is_paused
    actions.learn_afresh(project)
    said = "The pause is over." if was_paused else "The learner is going over the finished work again."
    return changed(request, said, "learner")


@page(Access.LEAD)
def replay(request: Request, project: Project) -> HttpResponse:
    form, job = Form(request, ReplayChoices), latest_replay(project)
    if form.submits(partial(actions.start_replay, project)):
        return redirect("replay", project.slug)
    has_work = bool(latest_finished(project, None, 1))
    context: dict[str, Any] = {"form": form, "job": job, "most": MOST_DOCUMENTS, "has_work": has_work}
    if job and job.result:
        methods = {title: job.result["methods"][name] for name, title in TITLES.items()}
        lines = {title: [point["actions_saved"] for point in own["curve"]] for title, own in methods.items()}
        ends = [point["documents"] for point in methods[TITLES["learner"]]["curve"]]
        context |= {"methods": methods, "chart": len(ends) > 1 and chart(ends, lines)}
    return render(request, "preannotate/learner/replay.html", context)
