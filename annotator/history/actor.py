"""Who is acting. A request, a command or a job says so once, and every entry recorded during it is in that name."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from msgspec import Struct

from annotator.models import User, Via


class Actor(Struct, frozen=True):
    """It is plain data, so that a job which finishes someone's action can carry it in its payload."""

    via: Via = Via.SERVER
    user_id: int | None = None  # a command has none
    name: str = ""

    @classmethod
    def of(cls, user: User, via: Via) -> "Actor":
        return cls(via, user.id, user.username)


SERVER = Actor()  # Forelabel itself

_find_actor: ContextVar[Callable[[], Actor]] = ContextVar("actor", default=Actor)


def current_actor() -> Actor:
    return _find_actor.get()()


@contextmanager
def acting(actor: Actor | Callable[[], Actor]) -> Iterator[None]:
    """A function is called only when something is recorded, for an actor who is not known yet."""
    token = _find_actor.set((lambda: actor) if isinstance(actor, Actor) else actor)
    try:
        yield
    finally:
        _find_actor.reset(token)
