"""The lead's Gold tab."""

from collections import Counter, defaultdict
from functools import partial
from typing import Any

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render

from annotator.access import Access, Request, button, page
from annotator.errors import InputError
from annotator.models import Gold, Project, StoredDocument
from annotator.serializers import checked
from annotator.text import Span
from annotator.text.excerpts import around, excerpt
from annotator.views.forms import Form, page_of
from curation import overview
from curation.adjudication import adjudicating, verdicts
from curation.dictionary_check import checking, reviewing
from curation.gold import building
from curation.gold_rules.deciding import STANDINGS
from curation.releases import downloads, releasing
from curation.releases.data_sheet_text import data_sheet_text
from curation.serializers import (
    FileChoices,
    GoldSearch,
    KeptDecisions,
    MissSearch,
    NewAdjudication,
    NewBuild,
    NewRelease,
    NewReview,
)
from metrics.figures.catalogue import named
from metrics.figures.opening import open_study
from metrics.figures.wording import some
from metrics.views.figures import READ, filled, linked

EXAMPLE_REACH = 60


@page(Access.LEAD, READ)
def front(request: Request, project: Project) -> HttpResponse:
    return redirect("gold-rule", project.slug)


@page(Access.LEAD)
def by_rule(request: Request, project: Project) -> HttpResponse:
    job = building.builds(project).first()
    build = building.build_of(job) if job else None
    initial = build.choices() | {"batches": ", ".join(map(str, build.batches))} if build else {}
    form = Form(request, NewBuild, building.thresholds_of(project) | initial)
    if form.submits(partial(building.start_build, project)):
        return redirect("gold-rule", project.slug)
    context: dict[str, Any] = {"form": form, "job": job, "build": build, "standing": overview.standing(project)}
    if job and job.result:
        context["tables"] = {standing: _by_label_and_reason(job.result["spans"], standing) for standing in STANDINGS}
    return render(request, "curation/rule.html", context)


def _by_label_and_reason(counts: list[dict[str, Any]], standing: str) -> dict[str, Any]:
    by_label: dict[str, Counter[str]] = defaultdict(Counter)
    for row in (row for row in counts if row["standing"] == standing):
        by_label[row["label"]][row["reason"]] += row["spans"]
    everything = sum(by_label.values(), Counter())
    reasons = [reason for reason, _ in everything.most_common()]
    rows = [*sorted(by_label.items(), key=lambda item: (-item[1].total(), item[0])), ("All labels", everything)]
    return {
        "spans": everything.total(),
        "reasons": reasons,
        "rows": [(label, [own[reason] for reason in reasons], own.total()) for label, own in rows],
    }


@button(Access.LEAD)
def apply_preview(request: Request, project: Project, job_id: int) -> HttpResponse:
    previewed = building.build_of(get_object_or_404(building.builds(project), id=job_id))
    building.start_build(project, **previewed.choices(), preview=False)
    return redirect("gold-rule", project.slug)


@page(Access.LEAD)
def adjudication(request: Request, project: Project) -> HttpResponse:
    standing = overview.standing(project)
    waiting = standing["undecided"] + standing["outdated_adjudicated"]
    documents = adjudicating.UNDECIDED if waiting else adjudicating.DIFFERING
    form = Form(request, NewAdjudication, {"adjudicators": [request.user.username], "documents": documents})
    if form.submits(partial(adjudicating.start_adjudication, project)):
        handed = form.result
        alone = {share.user for share in handed.assignments} == {request.user}
        told = [
            # The workspace shows no messages, and on the page after it this one would be old news.
            (0 if alone else handed.documents, "Handed out {}."),
            (handed.unanimous, "All annotators agree on {}, which went straight into the gold."),
            (handed.in_progress, "Left {} for later, as someone is still labelling."),
        ]
        if sentences := [text.format(some(n, "document")) for n, text in told if n]:
            messages.success(request, " ".join(sentences))
        if alone:
            return redirect("workspace", project.slug, handed.assignments[0].id)
        return redirect("gold-adjudication", project.slug)
    shown = page_of(request, overview.panels(project), 25)
    context = {"form": form, "standing": standing, "page": shown, "rows": overview.with_shares(project, list(shown))}
    return render(request, "curation/adjudication.html", context)


@page(Access.LEAD)
def documents(request: Request, project: Project) -> HttpResponse:
    form = Form(request, KeptDecisions)
    if form.submits(partial(verdicts.keep_decisions, project)):
        messages.success(request, f"Kept the adjudicated gold of {some(form.result, 'document')}.")
        return redirect(request.get_full_path())
    search = checked(GoldSearch, filled(request))
    shown = page_of(request, overview.gold_documents(project, request.user, **search), 30)
    rows = [
        (
            document,
            [(span.quote(document.text), span) for span in project.scheme.named(document.gold.annotations).spans],
        )
        for document in shown
    ]
    overtaken = [one.id for one in shown if one.gold.origin == Gold.Origin.ADJUDICATED and not one.gold.is_current]
    context = {**search, "page": shown, "rows": rows, "origins": Gold.Origin.choices, "overtaken": overtaken}
    return render(request, "curation/documents.html", context)


@page(Access.LEAD)
def dictionary(request: Request, project: Project) -> HttpResponse:
    form = Form(request, NewReview)
    if form.submits(partial(reviewing.review, project, request.user)):
        return redirect(request.get_full_path())
    search, state = checked(MissSearch, filled(request)), checking.state_of_check(project)
    shown = page_of(request, reviewing.misses(project, request.user, **search))
    examples = reviewing.examples_of(project, shown)
    study, summary = open_study(project), named("dictionary-precision")
    table = summary.compute(study)
    context = {
        **search,
        "errors": [*form.errors, *(error for field in form for error in field.errors)],
        "views": MissSearch().fields["show"].choices.items(),  # type: ignore[attr-defined]
        **state,
        "shown": linked(study, summary, table, [row for row in table.rows if row.total]),
        "page": shown,
        "rows": [(miss, project.scheme.by_reference[miss.label], _excerpts(examples[miss.id])) for miss in shown],
    }
    return render(request, "curation/dictionary.html", context)


def _excerpts(examples: list[tuple[StoredDocument, Span]]) -> list[tuple[int, str, list[Span]]]:
    return [
        (document.id, *excerpt(document.text, [span], *around(document.text, span, EXAMPLE_REACH)))
        for document, span in examples
    ]


@button(Access.LEAD)
def check_again(request: Request, project: Project) -> HttpResponse:
    checking.start_check(project)
    return redirect("gold-dictionary", project.slug)


@page(Access.LEAD)
def releases(request: Request, project: Project) -> HttpResponse:
    form = Form(request, NewRelease, {"name": releasing.free_name(project)})
    if form.submits(partial(releasing.create_release, project, request.user)):
        return redirect("gold-release", project.slug, form.result.id)
    context = {
        "form": form,
        "standing": overview.standing(project),
        "page": page_of(request, project.releases.all(), 25),
    }
    return render(request, "curation/releases.html", context)


@page(Access.LEAD)
def release(request: Request, project: Project, release_id: int) -> HttpResponse:
    shown = get_object_or_404(project.releases.select_related("job"), id=release_id)
    form = Form(request, FileChoices)
    if form.submits(partial(releasing.request_file, shown)):
        return redirect("gold-release", project.slug, shown.id)
    files = shown.files.select_related("file", "job")
    context = {"release": shown, "form": form, "files": files, "sheet": shown.sheet and data_sheet_text(shown)}
    return render(request, "curation/release.html", context | {"spoiled": downloads.spoiled(project, request.user)})


@button(Access.LEAD)
def delete_release(request: Request, project: Project, release_id: int) -> HttpResponse:
    releasing.delete_release(get_object_or_404(project.releases, id=release_id))
    messages.success(request, "The release and its files are deleted. The gold itself is as it was.")
    return redirect("gold-releases", project.slug)


@page(Access.LEAD, READ)
def download(request: Request, project: Project, release_id: int, file_id: int | None = None) -> HttpResponseBase:
    if file_id is None:
        return downloads.data_sheet(project, release_id)
    try:
        return downloads.released_file(project, release_id, file_id, request.user, request.GET.get("yet_to_label", ""))
    except InputError as error:
        messages.error(request, str(error))
        return redirect("gold-release", project.slug, release_id)
