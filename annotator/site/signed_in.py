"""Django's sessions and users, read with plain SQL, since every request reads both."""

from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils import timezone

from annotator.models import User
from annotator.models.raw import select


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        for session in select(Session, "session_key = {}", self.session_key):
            if session.expire_date > timezone.now():
                return self.decode(session.session_data)
        return super().load()  # which also forgets the key


class Backend(ModelBackend):
    def get_user(self, user_id: Any) -> User | None:
        return next(iter(select(User, "id = {} AND is_active", user_id)), None)
