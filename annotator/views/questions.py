"""The lead's page of questions, and the button with which the one who asked puts an answer away."""

from functools import partial

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotator.access import Access, Request, button, page
from annotator.actions import answers, questions
from annotator.actions.versions import version_of
from annotator.concept_names import names_on_page
from annotator.models import Project, Question
from annotator.queries.answer_entries import AnswerEntries
from annotator.queries.questions import answer_content, visible_to
from annotator.serializers.answers import Answer
from annotator.text.excerpts import whole_words
from annotator.text.guideline_entries import same_words
from annotator.views.forms import Form, page_of

CONTEXT = 150


@page(Access.LEAD, methods=("GET", "HEAD"))
def asked(request: Request, project: Project) -> HttpResponse:
    return _listing(request, project)


def _listing(request: Request, project: Project, unsaved: tuple[Question, Form] | None = None) -> HttpResponse:
    """With an answer that was not saved, only its question is shown."""
    everyone_s = visible_to(project, request.user, leads=True)
    waiting, answered = everyone_s.filter(answer="").reverse(), everyone_s.exclude(answer="")
    show_answered = bool(unsaved[0].answer) if unsaved else "answered" in request.GET
    shown = page_of(request, unsaved[:1] if unsaved else answered if show_answered else waiting, 20)
    entries = AnswerEntries(project)
    context = {
        "page": shown,
        "rows": [_in_context(project, entries, question) for question in shown],
        "concept_names": names_on_page(project, (question.worksheet.annotations for question in shown)),
        "show_answered": show_answered,
        "waiting": waiting.count(),
        "answered": answered.count(),
        "withheld": Question.objects.of(project).filter(answer="").exclude(id__in=waiting.values("id")).count(),
        "form": unsaved and unsaved[1],
    }
    return render(request, "annotator/projects/questions.html", context)


def _in_context(project: Project, entries: AnswerEntries, question: Question) -> dict[str, object]:
    text, start, end = question.worksheet.document.text, question.start, question.end
    spans = project.scheme.resolved(question.worksheet.annotations).spans
    entry = entries.entry_of(question)
    first, last = whole_words(text, start - CONTEXT, end + CONTEXT)
    return {
        "question": question,
        "version": version_of(answer_content(question)),
        "entry": entry,
        "entry_differs": entry and not same_words(entry.answer, question.answer),
        "before": "…" * (first > 0) + text[first:start],
        "after": text[end:last] + "…" * (last < len(text)),
        "spans": [
            (span.quote(text), project.scheme.by_reference[span.label], span.concept)
            for span in spans
            if span.start < end and start < span.end
        ][:10],
    }


@button(Access.LEAD)
def answer(request: Request, project: Project, question_id: int) -> HttpResponse:
    question = get_object_or_404(visible_to(project, request.user, leads=True), id=question_id)
    versioned, was_in = answers.versioned_answer(project, question), question.in_guidelines
    answering = Form(request, Answer, versioned=versioned)
    withdrawing = Form(request, Answer, name="withdraw", versioned=versioned)
    if answering.submits(partial(answers.answer, project, question, request.user)):
        said = f"{question.worksheet.user} will see your answer in their workspace."
    elif withdrawing.submits(lambda **typed: answers.withdraw(project, question, request.user)):
        said = "The answer is withdrawn, and the question is waiting again."
    else:
        question.refresh_from_db()
        return _listing(request, project, (question, withdrawing if withdrawing.sent else answering))
    if question.in_guidelines:
        said += " It is in the guidelines too."
    elif was_in:
        said += " The guidelines no longer have an entry for it."
    messages.success(request, said)
    return redirect("questions", project.slug)


@button(Access.MEMBER)
def answer_read(request: Request, project: Project, question_id: int) -> HttpResponse:
    questions.mark_read(get_object_or_404(visible_to(project, request.user, leads=False), id=question_id))
    return redirect("home")
