"""One's own account, and for admins everyone's."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import exceptions, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.access import Access
from annotator.actions import accounts, links, people
from annotator.addresses import client_address, site_address
from annotator.api.base import Endpoint
from annotator.api.team import Holdings
from annotator.models import ApiToken, User
from annotator.queries.holdings import holdings_by_project
from annotator.serializers.accounts import MailChange, NewPerson, NewToken, PasswordChange, PersonDetails


class Person(serializers.ModelSerializer):
    username = serializers.CharField()
    email = serializers.CharField()

    class Meta:
        model = User
        fields = ["id", "username", "email", "is_superuser", "is_active", "simulated", "last_login"]


class Place(serializers.Serializer):
    project = serializers.CharField(source="membership.project.slug")
    member = serializers.IntegerField(source="membership.id", help_text="To hand the work on, under `members/`.")
    holds = Holdings()
    is_last_lead = serializers.BooleanField(help_text="If so, closing the account makes an admin the lead.")


class PersonInFull(Person):
    projects = serializers.SerializerMethodField()

    class Meta(Person.Meta):
        fields = [*Person.Meta.fields, "projects"]

    @extend_schema_field(Place(many=True))
    def get_projects(self, user: User) -> Any:
        return Place(holdings_by_project(user), many=True).data


class PasswordLink(serializers.Serializer):
    person = Person()
    url = serializers.CharField(help_text="Where they choose a password. It is shown only this once.")


class Token(serializers.ModelSerializer):
    class Meta:
        model = ApiToken
        fields = ["id", "name", "created_at", "expires_at", "used_on"]


class TokenWithSecret(serializers.Serializer):
    token = Token()
    secret = serializers.CharField(help_text="It is shown only this once.")


class Me(Endpoint):
    access = Access.SIGNED_IN

    @extend_schema(responses=Person)
    def get(self, request: Request) -> Response:
        """Your own account. Use it to check a token, and to learn the `username` that other routes take."""
        return Response(Person(self.user).data)


class MyPassword(Endpoint):
    access = Access.SIGNED_IN

    @extend_schema(request=PasswordChange, responses={204: None})
    def put(self, request: Request) -> Response:
        """Changes your password, given the present one, and signs you out of every browser."""
        accounts.change_password(self.user, client_address(request), **self.parsed(PasswordChange))
        return Response(status=204)


class MyEmail(Endpoint):
    access = Access.SIGNED_IN

    @extend_schema(request=MailChange, responses={204: None})
    def put(self, request: Request) -> Response:
        """Sets or clears your email address. It needs your present password as `current`."""
        accounts.change_email(self.user, client_address(request), **self.parsed(MailChange))
        return Response(status=204)


class MyTokens(Endpoint):
    access = Access.SIGNED_IN
    serializer_class = Token

    @extend_schema(responses=Token(many=True))
    def get(self, request: Request) -> Response:
        """Your API tokens, with when each ends and was last used. Their secrets cannot be read again."""
        return self.listed(self.user.tokens.order_by("id"))

    @extend_schema(request=NewToken, responses={201: TokenWithSecret})
    def post(self, request: Request) -> Response:
        """Makes an API token. It needs a browser's session, since a token that made others would outlive revoking."""
        if request.auth is not None:
            raise exceptions.PermissionDenied("A token cannot make tokens. Use your account page.")
        token, secret = accounts.new_token(self.user, **self.parsed(NewToken))
        return Response(TokenWithSecret({"token": token, "secret": secret}).data, 201)


class MyToken(Endpoint):
    access = Access.SIGNED_IN

    @extend_schema(responses={204: None})
    def delete(self, request: Request, token_id: int) -> Response:
        """Revokes one of your API tokens at once, even the one that sends this request."""
        accounts.revoke_tokens(self.user, only=get_object_or_404(self.user.tokens, id=token_id))
        return Response(status=204)


class People(Endpoint):
    access = Access.ADMIN
    serializer_class = Person

    @extend_schema(responses=Person(many=True))
    def get(self, request: Request) -> Response:
        """Every account of the installation, also those that are closed or simulated."""
        return self.listed(User.objects.order_by("id"))

    @extend_schema(request=NewPerson, responses={201: PasswordLink})
    def post(self, request: Request) -> Response:
        """Makes an account, and a link with which its owner chooses a password. The link lasts seven days."""
        return _with_link(request, *links.add_person(self.user, **self.parsed(NewPerson)))


class OnePerson(Endpoint):
    access = Access.ADMIN

    @extend_schema(responses=PersonInFull)
    def get(self, request: Request, person_id: int) -> Response:
        """One account, with the work that its owner has yet to do in each project."""
        return Response(PersonInFull(get_object_or_404(User, id=person_id)).data)

    @extend_schema(request=PersonDetails, responses=Person)
    def patch(self, request: Request, person_id: int) -> Response:
        """Changes an account. `is_active: false` closes it, keeps its finished work, and takes back the rest."""
        user = get_object_or_404(User, id=person_id)
        people.change_person(user, self.user, **self.parsed(PersonDetails, partial=True))
        return Response(Person(user).data)


class NewPasswordLink(Endpoint):
    access = Access.ADMIN

    @extend_schema(request=None, responses={201: PasswordLink})
    def post(self, request: Request, person_id: int) -> Response:
        """Makes a link, good for three days, at which they choose a new password. A closed account is refused."""
        user = get_object_or_404(User, id=person_id)
        return _with_link(request, user, links.password_link(user, self.user))


class TokensOfPerson(Endpoint):
    access = Access.ADMIN

    @extend_schema(responses={204: None})
    def delete(self, request: Request, person_id: int) -> Response:
        """Revokes all their API tokens."""
        accounts.revoke_tokens(get_object_or_404(User, id=person_id))
        return Response(status=204)


def _with_link(request: Request, user: User, path: str) -> Response:
    return Response(PasswordLink({"person": user, "url": site_address(request, path)}).data, 201)
