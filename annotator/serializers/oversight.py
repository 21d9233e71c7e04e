"""What is sent to list jobs, to restore a backup, and to delete batches."""

from rest_framework import serializers

from annotator.models import Batch, JobState
from annotator.queries.finding import numbered_batches
from annotator.serializers.fields import BatchNumbers, Choice


class JobFilter(serializers.Serializer):
    state = Choice(JobState.choices, required=False)


class BackupFile(serializers.Serializer):
    file = serializers.FileField(label="The backup", help_text="As written by “forelabel backup”, or downloaded.")


class BatchesToDelete(serializers.Serializer):
    batches = BatchNumbers(allow_empty=False, error_messages={"empty": "Write the numbers of the batches to delete."})

    def validate_batches(self, numbers: list[int]) -> list[Batch]:
        return numbered_batches(self.context["project"], numbers)
