"""Checks the edits of one gesture, as a browser sent them, against a worksheet's stored spans."""

from collections import defaultdict
from collections.abc import Sequence

from annotator.errors import InputError
from annotator.text.edits import Edit, EditConflict
from annotator.text.scheme import Scheme
from annotator.text.span import Pieces, Span

MAX_DETAILS = 100_000  # characters in one span's attributes and concept


def _key(scheme: Scheme, span: Span) -> tuple[Pieces, str]:
    return span.pieces, scheme.by_reference[span.label].reference


def _same_details(one: Span, other: Span) -> bool:
    return (one.attributes, one.concept) == (other.attributes, other.concept)


def as_stored(
    scheme: Scheme, text: str, shown: Sequence[Span], stored: Sequence[Span], edits: Sequence[Edit]
) -> list[Edit]:
    """The edits as the log keeps them.

    The page sees labels after merges while the log replays stored ones, so each `before` becomes the stored spans that
    it stands for. An `after` names a source only if it restores a suggestion, whatever the browser claims.
    """
    held: dict[tuple[Pieces, str], list[Span]] = defaultdict(list)
    for span in stored:
        held[_key(scheme, span)].append(span)
    suggested = {_key(scheme, span): span for span in reversed(shown)}
    exact = []
    for edit in edits:
        _check(scheme, text, edit)
        before = after = None
        if edit.before:
            before, *twins = held.pop(_key(scheme, edit.before), [None])
            if before is None or not _same_details(before, edit.before):
                raise EditConflict("that span has changed since")
            exact += [Edit(twin, None) for twin in twins]
        if edit.after:
            key = _key(scheme, edit.after)
            if key in held:
                raise EditConflict("there is such a span already")
            original = suggested.get(key)
            after = original if original and _same_details(original, edit.after) else edit.after.bare()
            held[key] = [after]
        exact.append(Edit(before, after))
    return exact


def _check(scheme: Scheme, text: str, edit: Edit) -> None:
    if edit.before is None and edit.after is None:
        raise InputError("an edit needs a span before, after, or both")
    for span in filter(None, (edit.before, edit.after)):
        if span.label not in scheme.by_reference:
            raise InputError(f"no label has the id {span.label[:20]}")
        if fault := span.fault(len(text)):
            raise InputError(fault)
        if len(span.concept) + sum(len(name) + len(value) for name, value in span.attributes.items()) > MAX_DETAILS:
            raise InputError(f"a span's attributes and concept may hold {MAX_DETAILS:,} characters at most")


def check_overlaps(scheme: Scheme, shown: Sequence[Span], spans: Sequence[Span], edits: Sequence[Edit]) -> None:
    """Refuses a span that these edits placed against the overlap rule. Spans that were shown together may return."""
    placed = {edit.after.key for edit in edits if edit.after}
    original = {span.key for span in shown}
    for one, other in scheme.conflicts(spans if placed else ()):
        pair = {one.key, other.key}
        if pair & placed and not pair <= original:
            names = [scheme.by_reference[span.label].name for span in (one, other)]
            raise InputError(f"“{names[0]}” and “{names[1]}” may not overlap, as they would at {other.start}")
