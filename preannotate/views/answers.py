"""How the pages here answer a change: with a message, on the page that comes next."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from annotator.access import Request
from annotator.models import Project
from preannotate.learning.examples import learning_of
from preannotate.queries.reach import already_sent


def done(request: Request, message: str, page: str) -> HttpResponse:
    """Goes to that page of the project, which says what was done."""
    messages.success(request, message)
    return redirect(page, request.project.slug)


def changed(request: Request, message: str, page: str) -> HttpResponse:
    """As `done`, after a change to what is suggested."""
    return done(request, with_reach(request.project, message), page)


def with_reach(project: Project, message: str) -> str:
    """Adds which documents the change reaches."""
    if learning_of(project).is_paused:
        return f"{message} It reaches no document while the frozen learner is paused: see the page Learner."
    message += " This reaches the documents not yet sent to a browser."
    if (sent := already_sent(project)) == 1:
        return f"{message} 1 unfinished document was already sent, and keeps its old suggestions."
    return (
        f"{message} {sent:,} unfinished documents were already sent, and keep their old suggestions."
        if sent
        else message
    )
