"""What is sent to sign in, to change one's own account, and to manage other people's."""

from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from annotator.queries.people import MAX_NAME
from annotator.serializers.people import NewPassword


def _password(label: object) -> serializers.CharField:
    style = {"widget": "password", "autocomplete": "current-password"}
    return serializers.CharField(max_length=500, trim_whitespace=False, label=label, style=style)  # type: ignore[arg-type]


def _email(**options: bool) -> serializers.EmailField:
    style = {"widget": "email", "autocomplete": "email"}
    return serializers.EmailField(max_length=254, label=_("Mail address"), style=style, **options)  # type: ignore[arg-type]


class Credentials(serializers.Serializer):
    username = serializers.CharField(max_length=MAX_NAME, label=_("Your name"))
    password = _password(_("Password"))


class MailAddress(serializers.Serializer):
    email = _email()


class PasswordChange(NewPassword):
    current = _password(_("Your present password"))


class MailChange(serializers.Serializer):
    email = _email(allow_blank=True)
    current = _password(_("Your present password"))


class NewToken(serializers.Serializer):
    name = serializers.CharField(max_length=100, label=_("What it is for"))
    days = serializers.IntegerField(
        min_value=1,
        max_value=3650,
        default=90,
        allow_null=True,
        label=_("Days it works"),
        help_text=_("Leave it empty for no end."),
    )


class NewPerson(serializers.Serializer):
    username = serializers.CharField(max_length=MAX_NAME, label="Name")
    email = _email(allow_blank=True, required=False)
    is_superuser = serializers.BooleanField(
        required=False, label="Admin", help_text="Creates projects, may lead any, and manages people."
    )


class PersonDetails(NewPerson):
    is_active = serializers.BooleanField(
        required=False,
        label="May sign in",
        help_text="Without this the account is closed. Finished work is kept, unfinished work is taken back, and "
        "links that they made or opened stop working.",
    )
