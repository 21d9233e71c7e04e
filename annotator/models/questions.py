"""Annotators' questions, with the leads' answers."""

from django.db import models
from django.utils import timezone

from annotator.models.people import User
from annotator.models.projects import Project
from annotator.models.work import Worksheet


class QuestionQuerySet(models.QuerySet["Question"]):
    def of(self, project: Project) -> "QuestionQuerySet":
        return self.filter(worksheet__batch__project=project, worksheet__batch__visible=True)


class Question(models.Model):
    """From an annotator to the leads, about some words of a document."""

    worksheet = models.ForeignKey(Worksheet, models.CASCADE, related_name="questions")
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    text = models.TextField()
    asked_at = models.DateTimeField(default=timezone.now)
    answer = models.TextField(blank=True)
    answered_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    answered_at = models.DateTimeField(null=True)
    answer_read = models.BooleanField(default=False)
    in_guidelines = models.BooleanField(default=False)

    objects = QuestionQuerySet.as_manager()

    @property
    def quote(self) -> str:
        return self.worksheet.document.text[self.start : self.end]
