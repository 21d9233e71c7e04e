"""What many routes answer with."""

from drf_spectacular.types import OpenApiTypes
from rest_framework import serializers

from annotator.models import Job

FILE = {(200, "application/octet-stream"): OpenApiTypes.BINARY}


class JobProgress(serializers.ModelSerializer):
    result = serializers.JSONField(allow_null=True)

    class Meta:
        model = Job
        fields = ["id", "kind", "state", "done", "total", "error", "result"]
