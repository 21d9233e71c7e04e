from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.access import Access
from annotator.api.base import Endpoint
from preannotate.encoder.choices import OFFERED
from preannotate.encoding.actions import choose_encoder
from preannotate.encoding.serializers import EncoderName
from preannotate.encoding.status import STATES, encoder_status


class OfferedEncoder(serializers.Serializer):
    name = serializers.CharField()
    title = serializers.CharField()
    megabytes = serializers.IntegerField()
    licence = serializers.CharField()
    tested = serializers.BooleanField(help_text="Whether it has been run with Forelabel.")


class EncoderJob(serializers.Serializer):
    id = serializers.IntegerField(help_text="If it has stopped, `jobs/{id}/retry/` tries again.")
    done = serializers.IntegerField(help_text="Bytes while it is loading, and then documents.")
    total = serializers.IntegerField()
    error = serializers.CharField()


class EncoderStatus(serializers.Serializer):
    name = serializers.CharField(help_text="The one that was chosen last, or empty.")
    state = serializers.CharField(help_text=f"One of: {', '.join(STATES)}.")
    in_use = serializers.CharField(help_text="The one that the learner reads, which it keeps until the next is ready.")
    revision = serializers.CharField(help_text="Of the one in use: the hub's commit, or a digest of the folder.")
    documents = serializers.IntegerField(help_text="How many have vectors.")
    job = EncoderJob(allow_null=True)
    offered = OfferedEncoder(many=True)


class Encoder(Endpoint):
    access, write_access, serializer_class = Access.LEAD, Access.ADMIN, EncoderStatus

    def get(self, request: Request, slug: str) -> Response:
        """The learner's pretrained encoder, and those that are offered."""
        return Response(EncoderStatus(vars(encoder_status(self.project)) | {"offered": OFFERED}).data)

    @extend_schema(request=EncoderName)
    def put(self, request: Request, slug: str) -> Response:
        """Chooses an encoder, or none. The server downloads it, or reads it from its own disk."""
        choose_encoder(self.project, **self.parsed(EncoderName))
        return self.get(request, slug)
