from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from annotator.actions.people import MAX_NAME
from annotator.inputs.fields import Choice
from annotator.models import Role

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
    days = serializers.IntegerField(min_value=1, max_value=90, default=7, label="Days it works")


class NewMember(serializers.Serializer):
    username = serializers.CharField(max_length=MAX_NAME, label="Their name")
    role = Choice(ROLES, default=Role.ANNOTATOR.value, label="Role")


class MemberDetails(serializers.Serializer):
    role = Choice(ROLES, required=False)
    group = serializers.CharField(max_length=100, required=False, allow_blank=True)
    active = serializers.BooleanField(required=False)
