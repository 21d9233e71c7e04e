"""Django's sessions, read with plain SQL, since every request reads one."""

from typing import Any

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils import timezone

from annotator.db.raw import select


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        for session in select(Session, "session_key = {}", self.session_key):
            if session.expire_date > timezone.now():
                return self.decode(session.session_data)
        return super().load()  # which also forgets the key
