"""An edit is a span before and after. Its kind is derived from the pair, and its undo is the pair swapped."""

from collections.abc import Iterable

from msgspec import Struct

from annotator.text.span import Span


class Edit(Struct, frozen=True):
    before: Span | None = None
    after: Span | None = None

    @property
    def kind(self) -> str:
        if self.before is None:
            return "add"
        if self.after is None:
            return "remove"
        if self.before.label != self.after.label:
            return "relabel"
        return "resize" if self.before.pieces != self.after.pieces else "attribute"


class EditConflict(Exception):
    """The spans are not what the edit expected."""


def apply_edits(spans: Iterable[Span], edits: Iterable[Edit]) -> tuple[Span, ...]:
    """The spans after all the edits, in reading order."""
    held = {span.key: span for span in spans}
    for edit in edits:
        if edit.before is not None:
            found = held.pop(edit.before.key, None)
            if found is None or found.bare() != edit.before.bare():
                raise EditConflict(f"there is no such span at {edit.before.start}..{edit.before.end} any more")
        if edit.after is not None:
            if edit.after.key in held:
                raise EditConflict(f"there is already such a span at {edit.after.start}..{edit.after.end}")
            held[edit.after.key] = edit.after
    return tuple(held[key] for key in sorted(held))
