"""Answers that several views give."""

from io import BytesIO

from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect

from annotator.access import Request
from annotator.models import Project
from preannotate.actions import rules, terms


def done(request: Request, message: str, page: str) -> HttpResponse:
    """Goes to that page of the project, which says what was done."""
    messages.success(request, message)
    return redirect(page, request.project.slug)


def rules_file(project: Project) -> FileResponse:
    content = BytesIO(rules.as_file(project).encode())
    return FileResponse(
        content, as_attachment=True, filename=f"{project.slug}-rules.toml", content_type="application/toml"
    )


def terms_file(project: Project) -> FileResponse:
    return FileResponse(BytesIO(terms.as_file(project)), as_attachment=True, filename=f"{project.slug}-terms.csv")
