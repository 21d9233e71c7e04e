from rest_framework import serializers

from annotator.inputs.workspace import Answer


class AnswerChange(Answer):
    remove_from_guidelines = serializers.BooleanField(default=False, help_text="Only the one who asked keeps it.")
