from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from annotator.access import Request


def done(request: Request, message: str, page: str) -> HttpResponse:
    """Goes to that page of the project, which says what was done."""
    messages.success(request, message)
    return redirect(page, request.project.slug)
