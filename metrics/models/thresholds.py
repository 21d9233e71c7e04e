from django.db import models

from annotator.models import Project
from metrics.measures.intervals import PRECISE, RELIABLE_F


class Thresholds(models.Model):
    """What a project takes for good enough, as fractions, and whether it compares people sentence by sentence."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    agreement = models.FloatField(default=RELIABLE_F)
    precision = models.FloatField(default=PRECISE)
    by_sentence = models.BooleanField(default=False)

    @classmethod
    def of(cls, project: Project) -> "Thresholds":
        return cls.objects.filter(project=project).first() or cls(project=project)
