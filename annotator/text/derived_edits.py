"""What becomes of relations when the spans that they stand on are edited.

The workspace has the same rules in JavaScript, and tests/edit_cases.json holds both to them.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from annotator.text.annotations import End, Key, Relation
from annotator.text.edits import Edit
from annotator.text.scheme import Scheme
from annotator.text.span import Span


def with_derived(scheme: Scheme, relations: Iterable[Relation], gesture: Sequence[Edit]) -> Iterator[Edit]:
    """A gesture's edits, with those that move or remove the relations of the spans that it changes.

    A relation that the gesture itself goes on to edit is left to it, so a complete gesture, or its undo, gains nothing.
    `relations` have today's label ids.
    """
    held = _RelationsByEnd(scheme, relations)
    if not held and all(edit.of == "span" for edit in gesture):
        yield from gesture
        return
    today = scheme.with_todays_ids
    yet_to_edit = Counter(today(edit.before).key for edit in gesture if isinstance(edit.before, Relation))
    for edit in gesture:
        yield edit
        before, after = (side and today(side) for side in (edit.before, edit.after))
        if edit.of == "relation":
            held.track(before, after)
            yet_to_edit.subtract([before.key] if before else [])
        elif isinstance(before, Span) and not (after and after.key == before.key):
            relabelled = after is not None and after.label != before.label
            for relation in held.on(before.key):
                if not yet_to_edit[relation.key]:
                    yield held.move(relation, before.key, after and after.key, if_allowed=relabelled)


class _RelationsByEnd:
    """The relations at each end, kept up to date while a gesture is read."""

    def __init__(self, scheme: Scheme, relations: Iterable[Relation]) -> None:
        self._scheme = scheme
        self._held: dict[End, dict[Key, Relation]] = defaultdict(dict)
        for relation in relations:
            self.track(None, relation)

    def __bool__(self) -> bool:
        return bool(self._held)

    def on(self, end: End) -> list[Relation]:
        return [relation for _, relation in sorted(self._held.get(end, {}).items())]

    def track(self, before: Relation | None, after: Relation | None) -> None:
        if before:
            for end in before.ends:
                self._held[end].pop(before.key, None)
        if after:
            for end in after.ends:
                self._held[end][after.key] = after

    def move(self, relation: Relation, end: End, to: End | None, *, if_allowed: bool) -> Edit:
        """The edit that moves this end. The relation goes instead if the end has gone, or may no longer be joined."""
        moved = relation.moved({end: to})
        moved = moved and self._scheme.with_todays_ids(moved)
        if moved and if_allowed and not self._scheme.allows(moved):
            moved = None
        self.track(relation, moved)
        return Edit(relation, moved, derived=True)
