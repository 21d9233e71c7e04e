"""Annotators' questions, and the leads' answers."""

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.access import Access, leads
from annotator.actions import answers, questions
from annotator.actions.versions import version_of
from annotator.api.base import Endpoint
from annotator.models import Question
from annotator.queries.questions import answer_content, visible_to
from annotator.serializers.answers import Answer
from annotator.serializers.versions import BasedOn
from annotator.serializers.workspace import NewQuestion


class QuestionOut(serializers.ModelSerializer):
    annotator = serializers.CharField(source="worksheet.user.username")
    document = serializers.CharField(source="worksheet.document.name")
    quote = serializers.CharField()
    version = serializers.SerializerMethodField(help_text="Of the answer.")

    class Meta:
        model = Question
        fields = (
            *("id", "worksheet", "annotator", "document", "start", "end", "quote", "text", "asked_at"),
            *("answer", "answered_at", "in_guidelines", "version"),
        )

    def get_version(self, question: Question) -> str:
        return version_of(answer_content(question))


class NewAnswer(Answer, BasedOn):
    pass


class Questions(Endpoint):
    access = Access.MEMBER
    serializer_class = QuestionOut

    @extend_schema(responses=QuestionOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Your questions, or everyone's if you lead the project."""
        return self.listed(visible_to(self.project, self.user, leads(self.user, self.project)))

    @extend_schema(request=NewQuestion, responses={201: QuestionOut})
    def post(self, request: Request, slug: str) -> Response:
        """Asks the leads about some words of one of your documents."""
        return Response(QuestionOut(questions.ask(self.project, self.user, **self.parsed(NewQuestion))).data, 201)


class Answering(Endpoint):
    access = Access.LEAD

    def question(self) -> Question:
        visible = visible_to(self.project, self.user, leads=True)
        return get_object_or_404(visible, id=self.kwargs["question_id"])

    @extend_schema(request=NewAnswer, responses=QuestionOut)
    def post(self, request: Request, slug: str, question_id: int) -> Response:
        """Answers a question, or changes the answer and any entry that it has in the guidelines."""
        question, given = self.question(), self.parsed(Answer)
        with self.writing(answers.versioned_answer(self.project, question)):
            answers.answer(self.project, question, self.user, **given)
        return Response(QuestionOut(question).data)

    @extend_schema(responses=QuestionOut)
    def delete(self, request: Request, slug: str, question_id: int) -> Response:
        """Withdraws the answer, also from the guidelines."""
        question = self.question()
        with self.writing(answers.versioned_answer(self.project, question)):
            answers.withdraw(self.project, question, self.user)
        return Response(QuestionOut(question).data)


class AnswerRead(Endpoint):
    access = Access.MEMBER

    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, slug: str, question_id: int) -> Response:
        """Notes that you have read the answer to your question."""
        own = visible_to(self.project, self.user, leads=False)
        questions.mark_read(get_object_or_404(own, id=question_id))
        return Response(status=204)
