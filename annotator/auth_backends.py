"""Django's users, read with plain SQL, since every request reads one."""

from typing import Any

from django.contrib.auth.backends import ModelBackend

from annotator.db.raw import select
from annotator.models import User


class Backend(ModelBackend):
    def get_user(self, user_id: Any) -> User | None:
        return next(iter(select(User, "id = {} AND is_active", user_id)), None)
