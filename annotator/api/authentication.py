"""Knows a request's sender by an API token, of which only a hash is stored."""

from contextlib import suppress

from django.db import Error
from django.utils import timezone
from rest_framework import authentication, exceptions

from annotator.db.raw import select
from annotator.models import ApiToken, User
from annotator.models.people import digest_of


class HashedTokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        tokens = select(ApiToken, "digest = {} AND is_active", digest_of(key), along="user")
        now, token = timezone.now(), next(iter(tokens), None)
        if token is None or (token.expires_at and token.expires_at <= now):
            raise exceptions.AuthenticationFailed("This token is unknown, revoked or past its end.")
        if token.used_on != now.date():  # only the day, so that reading does not turn into writing
            with suppress(Error):
                ApiToken.objects.filter(id=token.id).update(used_on=now.date())
        return token.user, token
