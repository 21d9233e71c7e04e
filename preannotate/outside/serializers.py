import re
from typing import Any
from urllib.parse import urlsplit

from django.core.validators import RegexValidator
from rest_framework import serializers

from annotator.errors import InputError
from annotator.serializers.fields import Choice
from preannotate.models.learning import OutsideModel
from preannotate.sources import label_named
from preannotate.sources.outside import TIMEOUT

KINDS = [kind for kind in OutsideModel.Kind.choices if kind[0] != OutsideModel.Kind.FILE]  # that an admin can add


class LabelMapping(serializers.DictField):
    """An object in JSON, and lines of THEIRS = OURS in a form."""

    child = serializers.CharField(allow_blank=True, max_length=200)

    def get_value(self, dictionary: Any) -> Any:
        return dictionary.get(self.field_name, serializers.empty)

    def to_internal_value(self, data: Any) -> dict[str, str]:
        if isinstance(data, str):
            lines = [line.partition("=") for line in data.splitlines() if line.strip()]
            if unclear := next((theirs for theirs, sign, _ in lines if not sign or not theirs.strip()), None):
                raise serializers.ValidationError(f"Write “{unclear.strip()}” as THEIR LABEL = YOUR LABEL.")
            data = {theirs: ours for theirs, _, ours in lines}
        scheme = self.context["project"].scheme
        try:
            pairs = super().to_internal_value(data).items()
            return {theirs.strip(): ours and label_named(ours, scheme).name for theirs, ours in pairs}
        except InputError as error:
            raise serializers.ValidationError(error.cause) from error


class OutsideModelSettings(serializers.Serializer):
    name = serializers.CharField(max_length=100, label="Name", help_text="Annotators see it as a suggestion's source.")
    kind = Choice(KINDS, label="Kind")
    address = serializers.CharField(
        max_length=500,
        required=False,
        allow_blank=True,
        label="Address",
        help_text="This project's texts will be sent there. A spaCy pipeline needs none.",
        style={"placeholder": "http://localhost:11434/v1"},
    )
    model = serializers.CharField(
        max_length=500,
        required=False,
        allow_blank=True,
        label="Model",
        help_text="Its name at the endpoint, or a spaCy package or folder that the workers have.",
    )
    key = serializers.CharField(
        max_length=2000,
        required=False,
        allow_blank=True,
        write_only=True,
        validators=[RegexValidator(r"^[ -~]*\Z", "A key has only plain letters, digits and signs.")],
        label="Key",
        help_text="Never shown again; leave it empty to keep the saved one. For Label Studio, NAME:PASSWORD.",
        style={"widget": "password", "autocomplete": "new-password"},
    )
    mapping = LabelMapping(
        required=False,
        label="Its labels, and yours",
        help_text="One a line. Labels of the same name need none. Nothing after = leaves a label out.",
        style={"widget": "textarea", "placeholder": "CHEMICAL = Drug"},
    )
    timeout = serializers.IntegerField(
        min_value=1, max_value=3600, default=TIMEOUT, label="Seconds to wait for an answer"
    )
    retries = serializers.IntegerField(min_value=0, max_value=5, default=2, label="Further tries after a failure")
    overrules = serializers.BooleanField(default=False, label="It wins where it disagrees with dictionaries and rules")
    enabled = serializers.BooleanField(default=True, label="In use")

    def validate_address(self, address: str) -> str:
        try:
            parts = urlsplit(address)
            is_whole = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_whole = False
        if address and (not is_whole or re.search(r"\s", address)):
            raise serializers.ValidationError("Give a whole address, starting with http:// or https://.")
        if address and (parts.username or parts.password or parts.query or parts.fragment):
            raise serializers.ValidationError("Leave out any password or ? part: addresses are shown. Use the key.")
        return address
