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
from preannotate.inputs import RuleDetails, RuleDraft, RuleFile, rule_fields
from preannotate.models import Kind
from preannotate.views.answers import done

KEPT_FREE = Label("", short="kept free", colour="slate")  # how the matches of a blocking rule are drawn


@page(Access.LEAD)
def listing(request: Request, project: Project) -> HttpResponse:
    upload = Form(request, RuleFile)
    if upload.submits(partial(rules.upload_rules, project)):
        return done(request, f"Added {len(upload.result):,} rule{pluralize(upload.result)}.", "rules")
    listed = page_of(request, project.sources.filter(kind=Kind.RULE).order_by("-error", "id"), 100)
    rows = [(source, rule_fields(source), project.scheme.find(source.rule.label)) for source in listed]
    return render(request, "suggestions/rules.html", {"page": listed, "rows": rows, "upload": upload})


@page(Access.LEAD)
def edit(request: Request, project: Project, source_id: int | None = None) -> HttpResponse:
    source = None if source_id is None else get_object_or_404(project.sources, kind=Kind.RULE, id=source_id)
    initial = rule_fields(source) if source else {"label": next((label.name for label in project.scheme.active), "")}
    label = project.scheme.find(initial["label"])
    initial |= {name: "\n".join(initial.get(name, ())) for name in ("attributes", "sections")}
    saving = Form(request, RuleDetails, initial | {"label": label.id if label else ""}, name="save")
    if saving.submits(partial(rules.save_rule, project, source)):
        return done(request, f"“{saving.result.name}” is saved.", "rules")
    trying = Form(request, RuleDraft, name="try")
    context = {
        "source": source,
        "tried": trying.submits(partial(trials.try_rule, project, request.user)),
        "trial": trying.result,
        "faults": [*trying.errors, *(error for field in trying for error in field.errors)],
        "form": trying if trying.sent else saving,
        "scheme": Scheme((*project.scheme.labels, KEPT_FREE)),
    }
    return render(request, "suggestions/rule.html", context)


@page(Access.LEAD)
def download(request: Request, project: Project) -> HttpResponse:
    return rules_file(project)
