from functools import partial
from itertools import accumulate
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from annotator.access import Access, Request, button, page
from annotator.charts.kinds import Lines
from annotator.charts.serving import remember, svg_response
from annotator.models import Job, Project
from annotator.serializers import checked
from annotator.views.forms import Form
from preannotate.encoding.status import encoder_status
from preannotate.learning import actions
from preannotate.learning.examples import latest_finished, learning_of
from preannotate.learning.holding_back import held_back
from preannotate.learning.learned import learned_so_far
from preannotate.learning.outlook_views import outlook_part
from preannotate.learning.replaying import MOST_DOCUMENTS
from preannotate.learning.serializers import Background, LearnedLayers, LearnerMode, ReplayChoices
from preannotate.learning.status import Status, latest_replay, status_of
from preannotate.saved_models.views import learner_panel
from preannotate.views.answers import changed

TITLES = {"learner": "With the learner", "static": "Without it", "strings": "Repeating every phrase labelled before"}
AXES = ("Documents finished", "Actions saved")


@page(Access.LEAD)
def learner(request: Request, project: Project) -> HttpResponse:
    status = status_of(project, learned := learned_so_far(project))
    form = Form(request, LearnerMode, {"mode": status.mode})
    if form.submits(partial(actions.set_mode, project)):
        return changed(request, "Saved.", "learner")
    panel = learner_panel(request, project)
    if answer := panel.answer():
        return answer
    context = {
        "status": status,
        "panel": panel,
        "form": form,
        "chart": _shown(project, "learner-svg", _learning_curve(status)),
    }
    context["held_back"] = list(held_back(project, request.user).values())
    context |= {"background": learning_of(project).background, "encoder": encoder_status(project)}
    context["outlook"] = outlook_part(request, project, learned)
    return render(request, "preannotate/learner/learner.html", context)


@page(Access.LEAD)
def learner_svg(request: Request, project: Project) -> HttpResponse:
    return svg_response(project, request.GET.get("drawing", ""), lambda: _learning_curve(status_of(project)))


@button(Access.LEAD)
def learn_afresh(request: Request, project: Project) -> HttpResponse:
    was_paused = learning_of(project).is_paused
    actions.learn_afresh(project)
    said = "The pause is over." if was_paused else "The learner is going over the finished work again."
    return changed(request, said, "learner")


@button(Access.LEAD)
def set_background(request: Request, project: Project) -> HttpResponse:
    actions.set_background(project, **checked(Background, {"background": request.POST.get("background")}))
    return changed(request, "Saved.", "learner")


@button(Access.LEAD)
def set_layers(request: Request, project: Project) -> HttpResponse:
    actions.set_layers(project, **checked(LearnedLayers, {"layers": request.POST.get("layers")}))
    return changed(request, "Saved.", "learner")


@page(Access.LEAD)
def replay(request: Request, project: Project) -> HttpResponse:
    form, job = Form(request, ReplayChoices), latest_replay(project)
    if form.submits(partial(actions.start_replay, project)):
        return redirect("replay", project.slug)
    has_work = bool(latest_finished(project, None, 1))
    context: dict[str, Any] = {"form": form, "job": job, "most": MOST_DOCUMENTS, "has_work": has_work}
    context |= {"methods": _methods(job), "chart": _shown(project, "replay-svg", _replay_curve(job))}
    return render(request, "preannotate/learner/replay.html", context)


@page(Access.LEAD)
def replay_svg(request: Request, project: Project) -> HttpResponse:
    return svg_response(project, request.GET.get("drawing", ""), lambda: _replay_curve(latest_replay(project)))


def _learning_curve(status: Status) -> Lines:
    lines = {
        TITLES["learner"]: [score.learner_saved for score in status.curve],
        TITLES["static"]: [score.static_saved for score in status.curve],
    }
    return Lines(list(accumulate(score.documents for score in status.curve)), lines, *AXES)


def _methods(replay: Job | None) -> dict[str, Any]:
    """Each method's figures by its title, once the replay is done."""
    return {title: replay.result["methods"][name] for name, title in TITLES.items()} if replay and replay.result else {}


def _replay_curve(replay: Job | None) -> Lines:
    curves = {title: own["curve"] for title, own in _methods(replay).items()}
    lines = {title: [point["actions_saved"] for point in curve] for title, curve in curves.items()}
    return Lines([point["documents"] for point in curves.get(TITLES["learner"], ())], lines, *AXES)


def _shown(project: Project, route: str, chart: Lines) -> dict[str, Any] | None:
    """What `curve.html` needs: the drawing's address, and the same figures as a table. One point is no curve."""
    if len(chart.x) < 2:
        return None
    return {
        "url": reverse(route, args=[project.slug], query={"drawing": remember(project, chart)}),
        "titles": list(chart.lines),
        "rows": list(zip(chart.x, zip(*chart.lines.values(), strict=True), strict=True)),
    }
