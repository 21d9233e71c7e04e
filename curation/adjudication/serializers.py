"""The input for starting an adjudication."""

from typing import Any

from rest_framework import serializers

from annotator.serializers.assigning import note_field
from annotator.serializers.fields import BatchNumbers, Member, radios
from curation.adjudication.adjudicating import DIFFERING, SHARED, UNDECIDED


class NewAdjudication(serializers.Serializer):
    adjudicators = Member(
        many=True,
        allow_empty=False,
        label="Who adjudicates",
        help_text="One person, or two who work alone and then settle their differences together. To choose someone "
        "else, or yourself if you are not listed, add them on the Team page.",
        error_messages={"empty": "Tick one or two people."},
    )
    documents = radios(
        "Which documents",
        DIFFERING,
        (UNDECIDED, "Those that the rule could not decide", "And decisions whose work has changed since."),
        (DIFFERING, "Those where annotators differ", "Where all agree, their work becomes the gold."),
        (SHARED, "All that two or more people labelled", ""),
    )
    pool = radios(
        "How",
        "blind",
        ("blind", "Blind", "All that anyone marked, with no names or votes."),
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
