"""The input for building the gold by rule, searching it, and keeping outdated decisions."""

from rest_framework import serializers

from annotator.models import Gold
from annotator.serializers.fields import BatchNumbers, Choice, radios, row_id
from annotator.serializers.files import DocumentSearch
from curation.work import DOCUMENTS_A_PAGE


class NewBuild(serializers.Serializer):
    rule = radios(
        "Rule",
        "majority",
        (
            "majority",
            "Majority",
            "Keeps what more than half of a document's annotators marked, with the boundary that most of them chose.",
        ),
        (
            "drugsemantics",
            "DrugSemantics",
            "As in that study: keeps what two reliable annotators agree on, and lets dictionaries judge the rest.",
        ),
    )
    f_threshold = serializers.FloatField(
        min_value=0, max_value=100, required=False, label="Two people are reliable if their agreement (F) is over"
    )
    precision_threshold = serializers.FloatField(
        min_value=0, max_value=100, required=False, label="The dictionary decides for people whose precision is over"
    )
    batches = BatchNumbers()
    drop_undecided = serializers.BooleanField(
        default=False,
        label="Leave out what the rule cannot decide",
        help_text="Otherwise those documents wait for an adjudicator.",
    )
    in_progress = serializers.BooleanField(default=False, label="Include documents that someone is still labelling")
    preview = serializers.BooleanField(default=True, help_text="Only count: store nothing.")


class GoldSearch(DocumentSearch):
    origin = Choice(Gold.Origin.choices, default="", allow_blank=True)
    outdated = serializers.BooleanField(default=False, help_text="Only gold whose work has changed since it was made.")


class KeptDecisions(serializers.Serializer):
    documents = serializers.ListField(
        child=row_id(),
        allow_empty=False,
        max_length=DOCUMENTS_A_PAGE,
        help_text="Their ids.",
    )
