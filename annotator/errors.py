"""The errors that are shown to people as they are."""

from typing import Any


class InputError(Exception):
    """Something that a person can fix. Pages, the API and commands all show the message as it is.

    `place` names the file and the line or document; `field` names the form or API field, where there is one.
    """

    def __init__(self, cause: str, *, place: str = "", field: str = "") -> None:
        super().__init__(f"{place}: {cause}" if place else cause)
        self.cause, self.place, self.field = cause, place, field


class Refusal(InputError):
    """One that pure code raises and an annotator may meet. It keeps its parts, so that a page can translate it."""

    def __init__(self, template: str, **values: object) -> None:
        super().__init__(template % values)
        self.template, self.values = template, values


def gettext_noop(template: str) -> str:
    """Marks a `Refusal`'s template for translation, where Django's function of this name is out of reach."""
    return template


class Conflict(InputError):
    """Others changed a thing after the writer read it. Writing again, based on `version`, replaces what they wrote.

    `base` is the content that the writer began from, if that is still known.
    """

    def __init__(
        self, cause: str, *, by: list[str], base: dict[str, Any] | None, current: dict[str, Any], version: str
    ) -> None:
        super().__init__(cause)
        self.by, self.base, self.current, self.version = by, base, current, version
