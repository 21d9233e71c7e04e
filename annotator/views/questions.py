"""The lead's page of questions."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotator.access import Access, Request, button, page
from annotator.actions import questions
from annotator.inputs import checked
from annotator.inputs.workspace import Answer
from annotator.models import Project, Question
from annotator.views.forms import page_of

CONTEXT = 150


@page(Access.LEAD, methods=("GET", "HEAD"))
def asked(request: Request, project: Project) -> HttpResponse:
    everyone_s = questions.visible_to(project, request.user, leads=True)
    waiting, answered = everyone_s.filter(answer="").reverse(), everyone_s.exclude(answer="")
    show_answered = "answered" in request.GET
    shown = page_of(request, answered if show_answered else waiting, 20)
    context = {
        "page": shown,
        "rows": [_in_context(project, question) for question in shown],
        "show_answered": show_answered,
        "waiting": waiting.count(),
        "answered": answered.count(),
    }
    return render(request, "projects/questions.html", context)


def _in_context(project: Project, question: Question) -> dict[str, object]:
    text, start, end = question.worksheet.document.text, question.start, question.end
    spans = project.scheme.resolved(question.worksheet.spans)
    return {
        "question": question,
        "before": "…" * (start > CONTEXT) + text[max(0, start - CONTEXT) : start],
        "after": text[end : end + CONTEXT] + "…" * (end + CONTEXT < len(text)),
        "spans": [
            (span.quote(text), project.scheme.by_reference[span.label])
            for span in spans
            if span.start < end and start < span.end
        ][:10],
    }


@button(Access.LEAD)
def answer(request: Request, project: Project, question_id: int) -> HttpResponse:
    question = get_object_or_404(Question.objects.of(project), id=question_id)
    given = checked(Answer, request.POST.dict())
    questions.answer(project, question, request.user, **given)
    added = " It is in the guidelines too." if given["add_to_guidelines"] else ""
    messages.success(request, f"{question.worksheet.user} will see your answer in their workspace.{added}")
    return redirect("questions", project.slug)
