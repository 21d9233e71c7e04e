"""The errors that are shown to people as they are."""

from typing import Any


class InputError(Exception):
    """Something that a person can fix. Pages, the API and commands all show the message as it is.

    `place` names the file and the line or document; `field` names the form or API field, where there is one.
    """

    def __init__(self, cause: str, *, place: str = "", field: str = "") -> None:
        super().__init__(f"{place}: {cause}" if place else cause)
        self.cause, self.place, self.field = cause, place, field


class Conflict(InputError):
    """Others changed a thing after the writer read it. Writing again, based on `version`, replaces what they wrote.

    `base` is the content that the writer began from, if that is still known.
    """

    def __init__(
        self, cause: str, *, by: list[str], base: dict[str, Any] | None, current: dict[str, Any], version: str
    ) -> None:
        super().__init__(cause)
        self.by, self.base, self.current, self.version = by, base, current, version
