"""Checks the edits of each gesture, as a browser sent them, against a worksheet's stored spans."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from operator import attrgetter

from annotator.errors import InputError
from annotator.text.edits import Edit, EditConflict
from annotator.text.overlaps import Key, Places
from annotator.text.scheme import Scheme
from annotator.text.span import Span

MAX_DETAILS = 100_000  # characters in one span's attributes and concept
MAX_FRAGMENTS = 1000
MAX_EDITS = 50_000  # in one gesture
MAX_COMPARISONS = 500_000  # of one piece with another, to check one gesture against the overlap rule

Twins = dict[Key, list[Span]]  # by their key after merges, which several stored spans can share


class Draft:
    """A worksheet's spans while gestures are applied to them. Once it is made, a gesture costs by its own size."""

    def __init__(self, scheme: Scheme, text_length: int, shown: Sequence[Span], stored: Iterable[Span]) -> None:
        self._scheme, self._text_length, self._shown = scheme, text_length, shown
        self._held = self._by_key(stored)
        self._places: Places | None = None  # made when a span is first placed, since many gestures place none

    @property
    def spans(self) -> tuple[Span, ...]:
        return tuple(sorted(chain.from_iterable(self._held.values()), key=attrgetter("key")))

    def checked(self, edits: Sequence[Edit]) -> list[Edit]:
        """One gesture's edits as the log keeps them, if all of them can be applied. It changes nothing.

        The page sees labels after merges while the log replays stored ones, so each `before` becomes the stored spans
        that it stands for. An `after` names a source only if it restores a suggestion, whatever the browser claims.
        """
        if len(edits) > MAX_EDITS:
            raise InputError(f"one change may hold {MAX_EDITS:,} edits at most")
        changed: Twins = {}
        exact = []
        for edit in edits:
            self._check(edit)
            before = after = old_key = None
            if edit.before:
                twins = changed.get(old_key := self._key(edit.before), self._held.get(old_key, []))
                if not (meant := self._scheme.stands_for(edit.before, twins)):
                    raise EditConflict("that span has changed since")
                changed[old_key] = [twin for twin in twins if twin not in meant]
                before, *others = meant
                exact += [Edit(other, None) for other in others]
            if edit.after:
                twins = changed.get(key := self._key(edit.after), self._held.get(key, []))
                after = self._as_stored(edit.after)
                if any(key != old_key or twin.label == after.label for twin in twins):
                    raise EditConflict("there is such a span already")
                changed[key] = [*twins, after]
            exact.append(Edit(before, after))
        self._check_overlaps(changed)
        return exact

    def apply(self, checked: Iterable[Edit]) -> None:
        for edit in checked:
            if edit.before:
                self._held[key := self._key(edit.before)].remove(edit.before)
                if self._places and not self._held[key]:
                    self._places.remove(key)
            if edit.after:
                twins = self._held.setdefault(key := self._key(edit.after), [])
                if self._places and not twins:
                    self._places.add(key)
                twins.append(edit.after)

    def _key(self, span: Span) -> Key:
        return span.pieces, self._scheme.by_reference[span.label].reference

    def _by_key(self, spans: Iterable[Span]) -> Twins:
        twins: Twins = defaultdict(list)
        for span in spans:
            twins[self._key(span)].append(span)
        return twins

    @cached_property
    def _suggested(self) -> Twins:
        return self._by_key(self._shown)

    def _as_stored(self, span: Span) -> Span:
        for original in self._suggested.get(self._key(span), ()):
            if self._scheme.stands_for(span, [original]):
                return original
        return span.bare()

    def _check(self, edit: Edit) -> None:
        if edit.before is None and edit.after is None:
            raise InputError("an edit needs a span before, after, or both")
        for span in filter(None, (edit.before, edit.after)):
            if span.label not in self._scheme.by_reference:
                raise InputError(f"no label has the id {span.label[:20]}")
            if fault := span.fault(self._text_length):
                raise InputError(fault)
        # A span that came in a file may be past these limits, and can still be removed.
        if after := edit.after:
            if len(after.fragments) > MAX_FRAGMENTS:
                raise InputError(f"a span may have {MAX_FRAGMENTS:,} fragments at most")
            if sum(map(len, (after.concept, *after.attributes, *after.attributes.values()))) > MAX_DETAILS:
                raise InputError(f"a span's attributes and concept may hold {MAX_DETAILS:,} characters at most")

    def _check_overlaps(self, changed: Twins) -> None:
        """Refuses a span that was placed against the overlap rule. Spans that were shown together may return."""
        comparisons = 0
        for key, other in self._neighbours(changed):
            comparisons += len(key[0]) * len(other[0])
            if comparisons > MAX_COMPARISONS:
                raise InputError("this change would put too many spans on top of each other")
            pair = [(changed.get(each) or self._held[each])[0] for each in (other, key)]
            if self._scheme.conflict(*pair) and not (key in self._suggested and other in self._suggested):
                names = [self._scheme.by_reference[span.label].name for span in pair]
                where = max(span.start for span in pair)
                raise InputError(f"“{names[0]}” and “{names[1]}” may not overlap, as they would at {where}")

    def _neighbours(self, changed: Twins) -> Iterator[tuple[Key, Key]]:
        """Each newly placed span with each that it may overlap once the gesture is applied."""
        placed = Places(())
        for key, twins in changed.items():
            if twins and not self._held.get(key):
                self._places = self._places or Places(key for key, held in self._held.items() if held)
                staying = (other for other in self._places.touching(key) if changed.get(other, True))
                yield from ((key, other) for other in chain(staying, placed.touching(key)))
                placed.add(key)
