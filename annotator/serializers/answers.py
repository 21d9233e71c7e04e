"""A lead's answer to an annotator's question."""

from rest_framework import serializers


class Answer(serializers.Serializer):
    answer = serializers.CharField(max_length=5000, error_messages={"blank": "Write an answer first."})
    add_to_guidelines = serializers.BooleanField(default=False, help_text="The phrase and the answer, for everyone.")
    remove_from_guidelines = serializers.BooleanField(default=False, help_text="Only the one who asked keeps it.")
