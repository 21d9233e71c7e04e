from django.db import models

from annotator.models import Batch, Project, StoredDocument


class ChosenConcept(models.Model):
    """A concept that a phrase has in a document's gold or finished work, once for each cue by which it is found.

    It follows from that work alone, and is written again whenever the learner reads the document.
    """

    LONGEST = 300  # characters, so that a row fits PostgreSQL's index

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    batch = models.ForeignKey(Batch, models.CASCADE, related_name="+")
    document = models.ForeignKey(StoredDocument, models.CASCADE, related_name="+")
    text = models.BigIntegerField()  # see `concepts.choices.text_of`
    label = models.CharField(max_length=20)  # an id
    phrase = models.CharField(max_length=LONGEST)
    concept = models.CharField(max_length=LONGEST)
    cue = models.CharField(max_length=4)

    class Meta:
        indexes = [
            models.Index(fields=["project", "label", "cue"], name="choices_by_cue"),
            models.Index(fields=["project", "label", "concept"], name="choices_by_concept"),
        ]
