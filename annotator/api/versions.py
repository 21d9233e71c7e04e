from rest_framework import serializers


class KeptVersion(serializers.Serializer):
    """For `Versioned.history`."""

    author = serializers.CharField(allow_null=True)
    created_at = serializers.DateTimeField(allow_null=True)
    content = serializers.DictField(help_text="As the page's form shows it.")
