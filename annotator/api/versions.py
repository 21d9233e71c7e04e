"""How the API lists the earlier versions of a label, a rule or the guidelines."""

from rest_framework import serializers


class KeptVersion(serializers.Serializer):
    """What something was after one change."""

    author = serializers.CharField(allow_null=True)
    created_at = serializers.DateTimeField(allow_null=True)
    content = serializers.DictField(help_text="As the page's form shows it.")
