"""What the annotator's page sends, apart from saves: those are `actions.saving.Change`."""

from typing import Any

from rest_framework import serializers

from annotator.serializers.fields import Choice, row_id


class Satisfaction(serializers.Serializer):
    score = serializers.IntegerField(min_value=1, max_value=5, help_text="From very dissatisfied to very satisfied.")


class GuidelinesRead(serializers.Serializer):
    version = row_id()


class WorkSearch(serializers.Serializer):
    q = serializers.CharField(max_length=200, allow_blank=True, default="", help_text="Words that the text must have.")
    label: Any = serializers.CharField(max_length=20, allow_blank=True, default="", help_text="A label's id.")
    only = Choice(["skipped", "asked"], allow_blank=True, default="")


class Phrase(serializers.Serializer):
    q = serializers.CharField(max_length=200)
    besides = row_id(min_value=0, required=False, help_text="A worksheet to leave out.")


class NewQuestion(serializers.Serializer):
    worksheet = row_id()
    start = serializers.IntegerField(min_value=0)
    end = serializers.IntegerField(min_value=0)
    text = serializers.CharField(max_length=2000)
