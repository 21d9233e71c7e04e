from django.db import models

from annotator.models import Batch, StoredDocument


class Pool(models.Model):
    """Which work a panel's adjudicators were given of a document. Their decision holds while the work is the same."""

    document = models.ForeignKey(StoredDocument, models.CASCADE, related_name="pools", db_index=False)
    round = models.PositiveIntegerField()  # the panel's
    digest = models.CharField(max_length=64)  # `DocumentWork.digest`
    kept = models.BooleanField(default=False)  # a lead has said that the decision holds for this work

    class Meta:
        db_table = "metrics_pool"
        constraints = [models.UniqueConstraint(fields=["document", "round"], name="one_pool_a_round")]


class Panel(models.Model):
    """One round of adjudication of a batch. Its people are those of the assignments with that round."""

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="panels")
    round = models.PositiveIntegerField()
    blind = models.BooleanField()

    class Meta:
        db_table = "metrics_panel"
        constraints = [models.UniqueConstraint(fields=["batch", "round"], name="one_panel_a_round")]
