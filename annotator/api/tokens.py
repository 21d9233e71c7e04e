from contextlib import suppress

from django.db import Error
from django.db.models import QuerySet
from django.utils import timezone
from rest_framework import authentication, exceptions

from annotator.models import ApiToken, User
from annotator.models.people import digest_of
from annotator.models.prepared import prepared


@prepared
def _tokens(digest: str) -> QuerySet[ApiToken]:
    return ApiToken.objects.filter(digest=digest, user__is_active=True).select_related("user")


class HashedTokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        now, token = timezone.now(), next(iter(_tokens(digest_of(key))), None)
        if token is None or (token.expires_at and token.expires_at <= now):
            raise exceptions.AuthenticationFailed("This token is unknown, revoked or past its end.")
        if token.used_on != now.date():  # only the day, so that reading does not turn into writing
            with suppress(Error):
                ApiToken.objects.filter(id=token.id).update(used_on=now.date())
        return token.user, token
