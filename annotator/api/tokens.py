from contextlib import suppress

from django.db import Error
from django.db.models import Q
from django.utils import timezone
from rest_framework import authentication, exceptions

from annotator.models import ApiToken, User
from annotator.models.people import digest_of


class HashedTokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        now = timezone.now()
        valid = ApiToken.objects.filter(Q(expires_at=None) | Q(expires_at__gt=now), user__is_active=True)
        try:
            token = valid.select_related("user").get(digest=digest_of(key))
        except ApiToken.DoesNotExist:
            raise exceptions.AuthenticationFailed("This token is unknown, revoked or past its end.") from None
        if token.used_on != now.date():  # only the day, so that reading does not turn into writing
            with suppress(Error):
                ApiToken.objects.filter(id=token.id).update(used_on=now.date())
        return token.user, token
