from django.db import models

from annotator.models import Batch

BLOCK_SIZE = 250
ONLY_GOLD = 0  # in the place of a position: the block's work is as it was counted, but its gold is not


class Block(models.Model):
    """The counts of up to BLOCK_SIZE neighbouring documents of a batch. They can always be made again."""

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="+", db_index=False)
    part = models.PositiveIntegerField()  # (position - 1) // BLOCK_SIZE
    version = models.PositiveIntegerField(default=0)  # so that of two who count it at once, only one writes
    recipe = models.CharField(max_length=20, blank=True)  # stands for the columns and scheme it was counted with

    class Meta:
        constraints = [models.UniqueConstraint(fields=["batch", "part"], name="one_block_a_part")]


class BlockTable(models.Model):
    """One of the tables of metrics.measures.counting, packed."""

    block = models.ForeignKey(Block, models.CASCADE, related_name="tables", db_index=False)
    name = models.CharField(max_length=20)
    packed = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["block", "name"], name="one_table_a_name")]


class Uncounted(models.Model):
    """A mark that finished work has changed here since it was counted. Saves only add rows, so none waits."""

    # With a constraint, PostgreSQL would lock the batch's row in every save.
    batch = models.ForeignKey(Batch, models.CASCADE, related_name="+", db_constraint=False)
    part = models.PositiveIntegerField()
    position = models.PositiveIntegerField(null=True)  # null for the whole block, or ONLY_GOLD
