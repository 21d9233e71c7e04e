"""Keeps two people, or two tabs, from overwriting each other unknowingly, and keeps what a thing was before.

A form or a request names the version that it was based on. A version is a digest of the thing's content, so a change is
noticed whichever way it came. `views.forms.Form` and `api.base.Endpoint.writing` do the rest.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any

import msgspec
from django.db import transaction
from django.db.models import QuerySet
from django.utils.text import get_text_list

from annotator.errors import Conflict
from annotator.models import Project, User

Content = dict[str, Any]  # by the names of a form's fields, as the form shows them

LOOK_BACK = 100  # versions, to find the one that a late writer began from


def version_of(content: Content) -> str:
    return blake2b(msgspec.json.encode(content, order="sorted"), digest_size=8).hexdigest()


@dataclass
class Versioned:
    """Something of a project that several people may edit."""

    project: Project
    key: str  # tells it from the project's other things, such as "rule 12"
    read: Callable[[], Content]  # its content now, from the database

    def history(self) -> QuerySet[Any]:
        """The latest first. Each has `content`, `author` and `created_at`."""
        return self.project.versions.filter(key=self.key).select_related("author").order_by("-id")

    def record(self, before: Content, after: Content, author: User | None) -> None:
        """Notes a change, if it is one and has not been noted."""
        last = self.history().first()
        if before == after or (last and last.content == after):
            return
        if not last or last.content != before:
            self.project.versions.create(key=self.key, content=before, created_at=None)
        self.project.versions.create(key=self.key, content=after, author=author)

    @contextmanager
    def writing(self, author: User | None, based_on: str = "") -> Iterator[None]:
        """Change the thing in here. Raises `Conflict` if it is no longer the version named, where one is named."""
        with transaction.atomic():
            self.project.lock()
            before = self.check(based_on)
            yield
            self.record(before, self.read(), author)

    def check(self, based_on: str) -> Content:
        """Its content, or `Conflict` if that is not the version named."""
        current = self.read()
        if based_on and based_on != version_of(current):
            raise self._conflict(based_on, current)
        return current

    def _conflict(self, based_on: str, current: Content) -> Conflict:
        since, base = [], None
        for kept in self.history()[:LOOK_BACK].iterator(10):
            if version_of(kept.content) == based_on:
                base = kept.content
                break
            since.append(kept)
        since = since if base else [kept for kept in since[:1] if kept.content == current]
        names = list(dict.fromkeys(kept.author.username for kept in reversed(since) if kept.author))
        moment = since[0].created_at if since else None
        when = f", on {moment.day} {moment:%B at %H:%M} UTC" if moment else ""
        cause = f"Not saved: {get_text_list(names, 'and') or 'someone'} changed this after you opened it{when}."
        return Conflict(cause, by=names, base=base, current=current, version=version_of(current))
