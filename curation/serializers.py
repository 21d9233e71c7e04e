"""The input of each of the gold's actions."""

from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers

from annotator.models import Gold
from annotator.serializers.assigning import note_field
from annotator.serializers.fields import BatchNumbers, Choice, Member
from annotator.serializers.files import DocumentSearch, ExportChoices
from curation.adjudication.adjudicating import DIFFERING, SHARED, UNDECIDED
from curation.models import MissedPhrase
from curation.work import DOCUMENTS_A_PAGE

MOST_PHRASES = 200


def _radios(label: str, default: str, *options: tuple[str, str, str]) -> Choice:
    style = {"widget": "radios", "hints": {value: hint for value, _, hint in options}}
    return Choice([option[:2] for option in options], default=default, label=label, style=style)


class NewBuild(serializers.Serializer):
    rule = _radios(
        "Rule",
        "majority",
        (
            "majority",
            "Majority",
            "What more than half of a document's annotators marked, with the most voted boundary.",
        ),
        (
            "drugsemantics",
            "DrugSemantics",
            "What a reliable pair agrees on. The dictionaries judge the rest, and the most specific boundary wins.",
        ),
    )
    f_threshold = serializers.FloatField(
        min_value=0, max_value=100, required=False, label="A reliable pair's F is over"
    )
    precision_threshold = serializers.FloatField(
        min_value=0, max_value=100, required=False, label="A precise annotator is over"
    )
    batches = BatchNumbers()
    drop_undecided = serializers.BooleanField(
        default=False,
        label="Leave out what the rule cannot decide",
        help_text="Otherwise those documents wait for an adjudicator.",
    )
    in_progress = serializers.BooleanField(default=False, label="Include documents that someone is still labelling")
    preview = serializers.BooleanField(default=True, help_text="Only count: store nothing.")


class NewAdjudication(serializers.Serializer):
    adjudicators = Member(
        many=True,
        allow_empty=False,
        label="Who adjudicates",
        help_text="One person, or two who work alone and then settle their differences together. To choose someone "
        "else, or yourself if you are not listed, add them on the Team page.",
        error_messages={"empty": "Tick one or two people."},
    )
    documents = _radios(
        "Which documents",
        DIFFERING,
        (UNDECIDED, "Those that the rule could not decide", "And decisions whose work has changed since."),
        (DIFFERING, "Those where annotators differ", "Where all agree, their spans become the gold."),
        (SHARED, "All that two or more people labelled", ""),
    )
    pool = _radios(
        "How",
        "blind",
        ("blind", "Blind", "Every distinct span, with no names or votes."),
        ("open", "With names and votes", "Goes from one disagreement to the next."),
    )
    batches = BatchNumbers()
    again = serializers.BooleanField(default=False, label="Include documents with adjudicated or imported gold")
    note = note_field("A note for them")

    def validate_adjudicators(self, people: list[Any]) -> list[Any]:
        if len(people := list(dict.fromkeys(people))) > 2:
            raise serializers.ValidationError("Tick one or two people.")
        return people

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        given["blind"] = given.pop("pool") == "blind"
        return given


class _Phrase(serializers.PrimaryKeyRelatedField):
    default_error_messages = {"does_not_exist": "That phrase is no longer a miss. Look at the list again."}

    def get_queryset(self) -> QuerySet[MissedPhrase]:
        return MissedPhrase.objects.filter(project=self.context.get("project"))


class NewReview(serializers.Serializer):
    phrases = _Phrase(
        many=True,
        allow_empty=False,
        pk_field=serializers.IntegerField(min_value=1, max_value=2**53),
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


class GoldSearch(DocumentSearch):
    origin = Choice(Gold.Origin.choices, default="", allow_blank=True)
    outdated = serializers.BooleanField(default=False, help_text="Only gold whose work has changed since it was made.")


class KeptDecisions(serializers.Serializer):
    documents = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=2**53),
        allow_empty=False,
        max_length=DOCUMENTS_A_PAGE,
        help_text="Their ids.",
    )


class NewRelease(serializers.Serializer):
    name = serializers.CharField(max_length=100, label="Name")
    description = note_field("What is it for, and what is new?")
    batches = BatchNumbers()


class FileChoices(serializers.Serializer):
    def get_fields(self) -> dict[str, serializers.Field]:
        of_an_export = ExportChoices().get_fields()
        return {name: of_an_export[name] for name in ("to", "splits", "seed", "whole_texts")}
