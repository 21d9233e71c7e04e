"""The version that a change began from, for what several people may edit. See `actions.versions`."""

from rest_framework import serializers


class BasedOn(serializers.Serializer):
    based_on = serializers.CharField(
        max_length=100,
        default="",
        allow_blank=True,
        help_text="The `version` that you read. If it has changed since, nothing is saved and the answer is 409. "
        "Without it, the last to write wins.",
    )
