"""The page of the type table, which turns semantic types and tree numbers into labels."""

from collections import Counter
from contextlib import nullcontext
from functools import cache, partial

from django.http import HttpResponse
from django.shortcuts import render

from annotator.access import Access, Request, button, page
from annotator.models import Project
from annotator.serializers import checked
from annotator.views.forms import Form, page_of
from preannotate.actions import types
from preannotate.command_pipeline import MEDICAL_TYPES
from preannotate.presets.declared import declared, shipped_entries
from preannotate.project_dictionaries import labelling_of, summary_of
from preannotate.serializers import EarlierTypeTable, TypeRow, TypeRowKey
from preannotate.sources.semantic_types import MESH_BRANCHES, SEMANTIC_TYPES
from preannotate.views.answers import changed


@page(Access.LEAD)
def table(request: Request, project: Project) -> HttpResponse:
    versioned = types.versioned_table(project)
    # A row changes only itself, so these name no version that they were based on.
    adding, earlier = Form(request, TypeRow), Form(request, EarlierTypeTable, name="earlier")
    with versioned.writing(request.user) if request.method == "POST" else nullcontext():
        if adding.submits(partial(types.set_row, project)):
            return changed(request, f"The row for {request.POST['key']} is saved.", "type-table")
        if earlier.submits(partial(types.bring_back, project)):
            return changed(request, "The earlier table is back.", "type-table")
    rows, meanings = labelling_of(project).table, _meanings()
    met = sum((Counter(summary_of(one).types) for one in project.sources.filter(enabled=True)), Counter[str]())

    def shown(part: str) -> list[dict[str, object]]:
        return [
            {"part": part, "key": key, "meaning": meanings.get(key.upper(), ""), "label": project.scheme.find(label)}
            for key, label in getattr(rows, part).items()
        ]

    context = {
        "types": shown("types"),
        "exceptions": shown("concepts") + shown("terms"),
        "unlisted": [
            {"part": "types", "key": key, "meaning": meanings.get(key.upper(), ""), "count": count}
            for key, count in sorted(met.items())
            if not rows.covers(key)
        ],
        "adding": adding,
        "earlier": earlier,
        "page": page_of(request, versioned.history(), 10),
    }
    return render(request, "preannotate/suggestions/types.html", context)


@button(Access.LEAD)
def remove(request: Request, project: Project) -> HttpResponse:
    with types.versioned_table(project).writing(request.user):
        types.remove_row(project, **checked(TypeRowKey, request.POST.dict()))
    return changed(request, "The row is removed.", "type-table")


@cache
def _meanings() -> dict[str, str]:
    trees = {
        tree: entry.names[0]
        for entry in shipped_entries(MEDICAL_TYPES, "mesh.jsonl.gz")
        for tree in entry.types
        if tree.count(".") < 4 or tree in declared(MEDICAL_TYPES).type_table.types
    }
    branches = {key.upper(): name for key, name in MESH_BRANCHES.items()}
    return trees | branches | {key: name for key, (_, name) in SEMANTIC_TYPES.items()}
