from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.access import Access, leads
from annotator.actions import questions
from annotator.api.base import Endpoint
from annotator.inputs.workspace import Answer, NewQuestion
from annotator.models import Question


class QuestionOut(serializers.ModelSerializer):
    annotator = serializers.CharField(source="worksheet.user.username")
    document = serializers.CharField(source="worksheet.document.name")
    quote = serializers.CharField()

    class Meta:
        model = Question
        fields = (
            *("id", "worksheet", "annotator", "document", "start", "end", "quote", "text", "asked_at"),
            *("answer", "answered_at", "in_guidelines"),
        )


class Questions(Endpoint):
    access = Access.MEMBER
    serializer_class = QuestionOut

    @extend_schema(responses=QuestionOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Your questions, or everyone's if you lead the project."""
        return self.listed(questions.visible_to(self.project, self.user, leads(self.user, self.project)))

    @extend_schema(request=NewQuestion, responses={201: QuestionOut})
    def post(self, request: Request, slug: str) -> Response:
        """Asks the leads about some words of one of your documents."""
        return Response(QuestionOut(questions.ask(self.project, self.user, **self.parsed(NewQuestion))).data, 201)


class Answering(Endpoint):
    access = Access.LEAD

    @extend_schema(request=Answer, responses=QuestionOut)
    def post(self, request: Request, slug: str, question_id: int) -> Response:
        """Answers a question, or changes the answer."""
        question = get_object_or_404(Question.objects.of(self.project), id=question_id)
        return Response(QuestionOut(questions.answer(self.project, question, self.user, **self.parsed(Answer))).data)


class AnswerRead(Endpoint):
    access = Access.MEMBER

    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, slug: str, question_id: int) -> Response:
        """Notes that you have read the answer to your question."""
        own = questions.visible_to(self.project, self.user, leads=False)
        questions.mark_read(get_object_or_404(own, id=question_id))
        return Response(status=204)
