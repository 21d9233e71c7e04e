"""The input for listing and reviewing missed phrases."""

from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers

from annotator.serializers.fields import Choice, row_id
from curation.models import MissedPhrase

MOST_PHRASES = 200


class _Phrase(serializers.PrimaryKeyRelatedField):
    default_error_messages = {"does_not_exist": "That phrase is no longer a miss. Look at the list again."}

    def get_queryset(self) -> QuerySet[MissedPhrase]:
        return MissedPhrase.objects.filter(project=self.context.get("project"))


class NewReview(serializers.Serializer):
    phrases = _Phrase(
        many=True,
        allow_empty=False,
        pk_field=row_id(),
        error_messages={"empty": "Tick at least one phrase."},
    )
    verdict = Choice([*MissedPhrase.Verdict.choices, ("none", "not reviewed")], help_text="`none` takes one back.")
    term = serializers.CharField(
        default="", allow_blank=True, max_length=1000, help_text="For a near miss: the words, if not the proposal."
    )

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        if len(given["phrases"]) > MOST_PHRASES:
            raise serializers.ValidationError(f"Review at most {MOST_PHRASES} phrases at once.")
        return given | {"verdict": "" if given["verdict"] == "none" else given["verdict"]}


class MissSearch(serializers.Serializer):
    label = serializers.CharField(default="", allow_blank=True, help_text="Its name.")  # type: ignore[assignment]
    show = Choice(
        [
            ("waiting", "All that wait"),
            ("near", "Near misses"),
            ("rule", "Found by a rule"),
            ("reviewed", "Reviewed"),
        ],
        default="waiting",
    )
