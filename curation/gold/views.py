"""The Gold tab's pages that build the gold by rule and list it."""

from collections import Counter, defaultdict
from functools import partial
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotator.access import Access, Request, button, page
from annotator.concept_names import names_on_page
from annotator.models import Gold, Project
from annotator.queries.finding import yet_to_label
from annotator.serializers import checked
from annotator.text.annotations import LAYERS
from annotator.views.forms import Form, page_of
from annotator.wording import some
from curation import overview
from curation.gold import by_adjudicators, by_rule
from curation.gold.rules.claims import STANDINGS
from curation.gold.serializers import GoldSearch, KeptDecisions, NewBuild
from metrics.views.figures import READ, filled


@page(Access.LEAD, READ)
def front(request: Request, project: Project) -> HttpResponse:
    return redirect("gold-rule", project.slug)


@page(Access.LEAD)
def build_by_rule(request: Request, project: Project) -> HttpResponse:
    job = by_rule.builds(project).first()
    build = by_rule.build_of(job) if job else None
    initial = build.choices() | {"batches": ", ".join(map(str, build.batches))} if build else {}
    form = Form(request, NewBuild, by_rule.thresholds_of(project) | initial)
    if form.submits(partial(by_rule.start_build, project)):
        return redirect("gold-rule", project.slug)
    context: dict[str, Any] = {"form": form, "job": job, "build": build, "standing": overview.standing(project)}
    if job and job.result:
        context["tables"] = {standing: _tables(job.result, standing) for standing in STANDINGS}
    return render(request, "curation/rule.html", context)


def _tables(result: dict[str, Any], standing: str) -> list[dict[str, Any]]:
    """One for each layer that has anything of this standing."""
    counts = {layer: [row for row in result.get(layer, ()) if row["standing"] == standing] for layer in LAYERS.values()}
    return [_by_label_and_reason(layer, own) for layer, own in counts.items() if own]


def _by_label_and_reason(layer: str, counts: list[dict[str, Any]]) -> dict[str, Any]:
    by_label: dict[str, Counter[str]] = defaultdict(Counter)
    for row in counts:
        by_label[row["label"]][row["reason"]] += row[layer]
    everything = sum(by_label.values(), Counter())
    reasons = [reason for reason, _ in everything.most_common()]
    rows = [*sorted(by_label.items(), key=lambda item: (-item[1].total(), item[0])), ("All labels", everything)]
    return {
        "layer": layer,
        "reasons": reasons,
        "rows": [(label, [own[reason] for reason in reasons], own.total()) for label, own in rows],
    }


@button(Access.LEAD)
def apply_preview(request: Request, project: Project, job_id: int) -> HttpResponse:
    previewed = by_rule.build_of(get_object_or_404(by_rule.builds(project), id=job_id))
    by_rule.start_build(project, **previewed.choices(), preview=False)
    return redirect("gold-rule", project.slug)


@page(Access.LEAD)
def documents(request: Request, project: Project) -> HttpResponse:
    form = Form(request, KeptDecisions)
    if form.submits(partial(by_adjudicators.keep_decisions, project)):
        messages.success(request, f"Kept the adjudicated gold of {some(form.result, 'document')}.")
        return redirect(request.get_full_path())
    search = checked(GoldSearch, filled(request))
    shown = page_of(request, overview.gold_documents(project, request.user, **search), 30)
    rows = [
        (
            document,
            [(one.quote(document.text), one) for one in project.scheme.named(document.gold.annotations).all],
        )
        for document in shown
    ]
    overtaken = [one.id for one in shown if one.gold.origin == Gold.Origin.ADJUDICATED and not one.gold.is_current]
    context = {**search, "page": shown, "rows": rows, "origins": Gold.Origin.choices, "overtaken": overtaken}
    context["concept_names"] = names_on_page(project, (one.gold.annotations for one in shown))
    context["withheld"] = Gold.objects.filter(document__in=yet_to_label(project, request.user)).count()
    return render(request, "curation/documents.html", context)
