"""The input for starting a review, and for a verdict."""

from django.db.models import QuerySet
from rest_framework import serializers

from annotator.models import User
from annotator.serializers.assigning import note_field
from annotator.serializers.fields import BatchNumbers, Choice, Member, radios
from curation.corrections.serializers import Edits
from curation.models import Review
from curation.review import verdicts


class Annotator(Member):
    """Also someone who has left, or a name that came in a file."""

    default_error_messages = {"does_not_exist": "Nobody in this project is called “{value}”."}

    def get_queryset(self) -> QuerySet[User]:
        return User.objects.filter(memberships__project=self.context.get("project"))


class ReviewChoices(serializers.Serializer):
    of = Annotator(default=None, allow_null=True, help_text="Whose finished work. Without a name, the gold.")
    order = radios(
        "Which documents",
        Review.Order.ALL.value,
        (Review.Order.ALL.value, "All, in order", "Those that nobody has reviewed yet."),
        (Review.Order.RANDOM.value, "A random share", "This also estimates the errors in the rest."),
        (Review.Order.DOUBTFUL.value, "The most doubtful first", "Finds the most errors in the time that you have."),
    )
    share = serializers.FloatField(min_value=0.001, max_value=100, default=10, label="The share, in percent")
    reviewer = Member(default=None, allow_null=True, help_text="Anyone on the team. Without a name, you.")
    batches = BatchNumbers()

    def validate_share(self, share: float) -> float:
        if share != share:  # NaN passes both limits
            raise serializers.ValidationError("A number is required.")
        return share


class NewVerdict(serializers.Serializer):
    verdict = Choice([verdicts.ACCEPT, verdicts.SEND_BACK, verdicts.SKIP, verdicts.TAKE_BACK])
    note = note_field("For the annotator. Sending back needs one.")
    edits = Edits(default=list, help_text="Corrections to make to the gold first.")
