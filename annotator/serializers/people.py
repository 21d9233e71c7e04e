"""What is sent to join a team, to invite to it, and to change a member or hand on their work."""

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from annotator.models import Membership, Role, User
from annotator.queries.people import MAX_NAME
from annotator.serializers.fields import BatchNumbers, Choice, Member

ROLES = [(Role.ANNOTATOR.value, "Annotator"), (Role.LEAD.value, "Lead")]


class NewPassword(serializers.Serializer):
    password = serializers.CharField(
        max_length=500,
        trim_whitespace=False,
        label=_("Choose a password"),
        help_text=_("At least 8 characters."),
        style={"widget": "password", "autocomplete": "new-password"},
    )


class NewAccount(NewPassword):
    username = serializers.CharField(
        max_length=MAX_NAME,
        label=_("Your name"),
        help_text=_("You sign in with it, and your team sees it."),
        style={"autocomplete": "username"},
    )


class Invitation(serializers.Serializer):
    role = Choice(ROLES, default=Role.ANNOTATOR.value, label="Role")
    people = serializers.IntegerField(min_value=1, max_value=500, default=1, label="For how many people")
    days = serializers.IntegerField(min_value=1, max_value=90, default=7, label="For how many days")


class NewMember(serializers.Serializer):
    username = serializers.CharField(max_length=MAX_NAME, label="Their name")
    role = Choice(ROLES, default=Role.ANNOTATOR.value, label="Role")


class _Owner(Member):
    """Imported work can also go to a mere name, which is how it is given back."""

    default_error_messages = {"does_not_exist": "Nobody in this project is called “{value}”."}

    def get_queryset(self) -> QuerySet[User]:
        listed = Membership.objects.filter(project=self.context.get("project"))
        return User.objects.filter(id__in=listed.values("user")).order_by("username")


class Successors(serializers.Serializer):
    labelling_to = Member(many=True, required=False, label="Share their labelling among")
    judging_to = Member(many=True, required=False, label="Give their adjudication and consensus to")


class MemberDetails(Successors):
    role = Choice(ROLES, required=False)
    group = serializers.CharField(max_length=100, required=False, allow_blank=True)
    active = serializers.BooleanField(required=False)


class NewOwner(serializers.Serializer):
    to = _Owner(label="Whose work is it?", error_messages=dict.fromkeys(("required", "null"), "Choose a person."))
    batches = BatchNumbers()
