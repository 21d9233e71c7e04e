"""The input for a release, and for a file of one."""

from rest_framework import serializers

from annotator.serializers.assigning import note_field
from annotator.serializers.fields import BatchNumbers
from annotator.serializers.files import ExportChoices


class NewRelease(serializers.Serializer):
    name = serializers.CharField(max_length=100, label="Name")
    description = note_field("What is it for, and what is new?")
    batches = BatchNumbers()


class FileChoices(serializers.Serializer):
    def get_fields(self) -> dict[str, serializers.Field]:
        of_an_export = ExportChoices().get_fields()
        return {name: of_an_export[name] for name in ("to", "splits", "seed", "whole_texts")}
