"""The pages that list, edit and try suggestion rules."""

from functools import partial

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.template.defaultfilters import pluralize

from annotator.access import Access, Request, page
from annotator.models import Project
from annotator.text import Label, Scheme
from annotator.views.forms import Form, page_of
from preannotate.actions import rules, trials
from preannotate.downloads import rules_file
from preannotate.learning.holding_back import held_back
from preannotate.models import SourceKind, StoredSource
from preannotate.queries.sources import removed, rule_fields
from preannotate.rule_serializers import RuleDetails, RuleDraft, RuleFile
from preannotate.sources.link_rules import starting_pattern
from preannotate.views.answers import changed

KEPT_FREE = Label("", short="kept free", colour="slate")  # how the matches of a blocking rule are drawn


@page(Access.LEAD)
def listing(request: Request, project: Project) -> HttpResponse:
    upload = Form(request, RuleFile)
    if upload.submits(partial(rules.upload_rules, project, request.user)):
        return changed(request, _in_words(upload.result), "rules")
    listed = page_of(request, project.sources.filter(kind=SourceKind.RULE).order_by("-error", "id"), 100)
    held = held_back(project, request.user)
    rows = [(one, rule_fields(one), one.rule.label_in(project.scheme), held.get(one.name)) for one in listed]
    context = {"page": listed, "rows": rows, "upload": upload, "removed": removed(project).filter(kind=SourceKind.RULE)}
    return render(request, "preannotate/suggestions/rules.html", context)


def _in_words(uploaded: rules.Uploaded) -> str:
    said = f"Added {uploaded.added:,} rule{pluralize(uploaded.added)}."
    if uploaded.replaced:
        said += f" Replaced {uploaded.replaced:,}; a rule's page lists its earlier versions."
    if same := len(uploaded.rules) - uploaded.added - uploaded.replaced:
        said += f" {same:,} {pluralize(same, 'was,were')} here already."
    return said


@page(Access.LEAD)
def edit(request: Request, project: Project, source_id: int | None = None) -> HttpResponse:
    # What was typed into a rule that someone has deleted meanwhile comes back with the reason.
    known = StoredSource.with_removed if request.method == "POST" else StoredSource.objects
    source = (
        None if source_id is None else get_object_or_404(known, project=project, kind=SourceKind.RULE, id=source_id)
    )
    initial = {"label": next((label.id for label in project.scheme.span_labels or project.scheme.active), "")}
    versioned = rules.versioned_rule(source) if source else None
    saving = Form(request, RuleDetails, initial, name="save", versioned=versioned)
    if saving.submits(partial(rules.save_rule, project, source)):
        return changed(request, f"“{saving.result.name}” is saved.", "rules")
    trying = Form(request, RuleDraft, name="try")
    tried, form = trying.submits(partial(trials.try_rule, project, request.user)), trying if trying.sent else saving
    if label := project.scheme.by_reference.get((label_field := form["label"]).value):
        label_field.value = label.id  # an earlier version may name a label that has been merged since
    context = {
        "label_field": label_field,
        "source": source,
        "held": source and not trying.sent and held_back(project, request.user).get(source.name),
        "saving": saving,
        "tried": tried,
        "trial": trying.result,
        "starts": {one.id: starting_pattern(one, project.scheme) for one in project.scheme.of_kind["relation"]},
        "categories": [one.id for one in project.scheme.of_kind["category"]],
        "faults": [*trying.errors, *(error for field in trying for error in field.errors)],
        "form": form,
        "scheme": Scheme((*project.scheme.labels, KEPT_FREE)),
    }
    return render(request, "preannotate/suggestions/rule.html", context)


@page(Access.LEAD)
def download(request: Request, project: Project) -> HttpResponse:
    return rules_file(project)
