"""Where a save is checked: each gesture's edits, as a browser sent them, against a worksheet's annotations.

`actions.saving` stores what passes.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

from msgspec import structs

from annotator.errors import InputError, Refusal, gettext_noop
from annotator.text.annotations import Annotation, Annotations, End, Key, Relation, kind_of
from annotator.text.concepts import canonical
from annotator.text.derived_edits import with_derived
from annotator.text.edits import Edit, EditConflict
from annotator.text.overlaps import SpanIndex
from annotator.text.scheme import Scheme
from annotator.text.span import Span, SpanKey
from annotator.text.stated_ids import ids_in

MAX_DETAILS = 100_000  # characters in one span's attributes and concept, or in a relation's concept
MAX_FRAGMENTS = 1000
MAX_EDITS = 50_000  # in one gesture
MAX_COMPARISONS = 500_000  # of one piece with another, to check one gesture against the overlap rule

Twins = dict[Key, list[Any]]  # stored annotations by their key after merges, which several can share


class Draft:
    """A worksheet's annotations while gestures are applied to them. It indexes the spans once, for all gestures."""

    def __init__(self, scheme: Scheme, text_length: int, shown: Annotations, stored: Annotations) -> None:
        self._at_first = stored
        self._scheme, self._text_length, self._shown = scheme, text_length, shown
        self._held = self._by_key(stored)
        self._relations_on: dict[Key, set[Key]] = defaultdict(set)  # by the key of each end
        for key in map(self._key, stored.relations):
            for end in key[0]:
                self._relations_on[end].add(key)
        self._index: SpanIndex | None = None  # made when a span is first placed, since many gestures place none

    @property
    def annotations(self) -> Annotations:
        return Annotations.of(chain.from_iterable(self._held.values()))

    def checked(self, edits: Sequence[Edit]) -> list[Edit]:
        """One gesture's edits as the log keeps them, if all of them can be applied. It changes nothing.

        The page sees labels after merges while the log replays stored ones, so each `before` becomes the stored
        annotations that it stands for. An `after` names a source only if it is an offer or restores a suggestion,
        whatever the browser claims. Derived edits that the gesture lacks are added.
        """
        if len(edits) > MAX_EDITS:
            raise Refusal(gettext_noop("one change may hold %(most)s edits at most"), most=f"{MAX_EDITS:,}")
        for edit in edits:
            self._check(edit)
        edits = [
            structs.replace(one, before=self._spelled(one.before), after=self._spelled(one.after)) for one in edits
        ]
        ends = self._ends_edited_by(edits)
        self._check_derived(edits, ends)
        near = {key for end in ends for key in self._relations_on.get(end, ())}
        relations = (self._scheme.with_todays_ids(twin) for key in near for twin in self._held[key])
        changed: Twins = {}
        exact = [each for edit in with_derived(self._scheme, relations, edits) for each in self._exact(edit, changed)]
        self._check_overlaps(changed)
        self._check_groups(changed)
        return exact + list(self._ends_on_stored_spans(near, changed))

    def apply(self, checked: Iterable[Edit]) -> None:
        """Applies edits that came from `checked`."""
        for edit in checked:
            if edit.before:
                self._held[key := self._key(edit.before)].remove(edit.before)
                if edit.of == "relation" and not self._held[key]:
                    for end in key[0]:
                        self._relations_on[end].discard(key)
                elif self._index and edit.of == "span" and not self._held[key]:
                    self._index.remove(key)
            if edit.after:
                twins = self._held.setdefault(key := self._key(edit.after), [])
                if edit.of == "relation":
                    for end in key[0]:
                        self._relations_on[end].add(key)
                elif self._index and edit.of == "span" and not twins:
                    self._index.add(key)
                twins.append(edit.after)

    def _exact(self, edit: Edit, changed: Twins) -> Iterator[Edit]:
        """The edit in terms of what is stored. `changed` gathers what the gesture has done so far."""
        before = after = old_key = None
        if edit.before:
            twins = self._twins(old_key := self._key(edit.before), changed)
            if not (meant := self._meant_by(edit.before, twins)):
                raise EditConflict(f"that {edit.of} has changed since")
            changed[old_key] = [twin for twin in twins if twin not in meant]
            before, *others = meant
            yield from (structs.replace(edit, before=other, after=None) for other in others)
        if edit.after:
            twins = self._twins(key := self._key(edit.after), changed)
            after = edit.after if edit.offered and edit.of == "relation" else self._as_stored(edit.after)
            if edit.derived and isinstance(before, Relation) and before.source and old_key not in self._suggested:
                after = after.replace(source=before.source, entry=before.entry, reason=before.reason)  # still an offer
            if any(key != old_key or twin.label == after.label for twin in twins):
                raise EditConflict(f"there is such a {edit.of} already")
            changed[key] = [*twins, after]
        yield structs.replace(edit, before=before, after=after)

    def _key(self, one: Annotation) -> Key:
        if isinstance(one, Span):  # the same, sooner
            return one.pieces, self._scheme.by_reference[one.label].reference
        return self._scheme.with_todays_ids(one).key

    def _by_key(self, annotations: Annotations) -> Twins:
        twins: Twins = defaultdict(list)
        for one in annotations.all:
            twins[self._key(one)].append(one)
        return twins

    def _twins(self, key: Key, changed: Twins) -> list[Any]:
        return changed.get(key, self._held.get(key, []))

    def _meant_by(self, seen: Annotation, twins: list[Any]) -> list[Any]:
        """Only a span has values beside its key, which may have changed since the page saw it."""
        return self._scheme.stands_for(seen, twins) if isinstance(seen, Span) else twins

    @cached_property
    def _suggested(self) -> Twins:
        return self._by_key(self._shown)

    def _as_stored(self, one: Annotation) -> Annotation:
        originals = self._suggested.get(self._key(one), ())
        stored = next((original for original in originals if self._meant_by(one, [original])), None) or one.bare()
        if isinstance(one, Span) and isinstance(stored, Span):
            if one.doubt or one.offered or stored.doubt:
                stored = stored.replace(doubt=one.doubt and bool(one.concept), offered=one.offered)
            if one.proposed:
                stored = stored.replace(proposed=one.proposed)
        return stored

    def _spelled(self, one: Annotation | None) -> Annotation | None:
        """With its ids in their one spelling, so that the page may go on with its own."""
        if isinstance(one, Span) and one.concept:
            return one.replace(concept=self._id_as_stored(one.concept))
        if isinstance(one, Relation):
            head, tail = (self._id_as_stored(end) if isinstance(end, str) else end for end in one.ends)
            return one.replace(head=head, tail=tail)
        return one

    def _id_as_stored(self, concept: str) -> str:
        """An id that the worksheet already has stays as it is: a relation may end on it."""
        spelled = canonical(concept)
        return concept if spelled == concept or concept in self._ids_at_first else spelled

    @cached_property
    def _ids_at_first(self) -> set[str]:
        both = (self._shown, self._at_first)
        return {*ids_in(*both), *(span.concept for annotations in both for span in annotations.spans)}

    def _check(self, edit: Edit) -> None:
        if edit.before is None and edit.after is None:
            raise InputError(f"an edit needs a {edit.of} before, after, or both")
        if edit.offered and (edit.derived or not _may_be_offered(edit)):
            raise InputError("an offered edit adds a relation, takes one back, or sets a span's attributes")
        for one in filter(None, (edit.before, edit.after)):
            self._check_label(one.label, kind_of(one))
            if isinstance(one, Span) and (fault := one.fault(self._text_length)):
                raise InputError(fault)
            for end in one.ends if isinstance(one, Relation) else ():
                if not isinstance(end, str):
                    self._check_label(end[1], "span")
        # A span that came in a file may be past these limits, and can still be removed.
        if isinstance(after := edit.after, Span):
            if len(after.fragments) > MAX_FRAGMENTS:
                raise Refusal(gettext_noop("a span may have %(most)s fragments at most"), most=f"{MAX_FRAGMENTS:,}")
            details = [after.concept, after.offered, *after.attributes, *after.attributes.values()]
            details += (" ".join(structs.astuple(proposal)) for proposal in after.proposed)
            if sum(map(len, details)) > MAX_DETAILS:
                message = gettext_noop("a span's attributes and concept may hold %(most)s characters at most")
                raise Refusal(message, most=f"{MAX_DETAILS:,}")
        elif isinstance(after, Relation):
            if any(not 0 < len(end) <= MAX_DETAILS for end in after.ends):
                raise InputError(f"the concept at an end of a relation needs 1 to {MAX_DETAILS:,} characters")
            if edit.offered and not (after.source and len(after.source + after.entry + after.reason) <= MAX_DETAILS):
                raise InputError(f"an offer needs a source, and with its reason may hold {MAX_DETAILS:,} characters")
            if not edit.derived and not self._scheme.allows(after) and self._key(after) not in self._suggested:
                name = self._scheme.by_reference[after.label].name
                raise Refusal(gettext_noop("“%(name)s” may not join these two"), name=name)

    def _check_label(self, label_id: str, kind: str) -> None:
        if (label := self._scheme.by_reference.get(label_id)) is None:
            raise Refusal(gettext_noop("no label has the id %(id)s"), id=label_id[:20])
        if label.kind != kind:
            raise InputError(f"“{label.name}” is a label for a {label.kind}, and not for a {kind}")

    def _ends_edited_by(self, edits: Sequence[Edit]) -> set[Key]:
        """The spans that a gesture edits and their concepts, as they stand in a relation's key."""
        spans = [span for edit in edits for span in (edit.before, edit.after) if isinstance(span, Span)]
        return {*map(self._key, spans), *(((), concept) for span in spans for concept in span.concepts)}

    def _check_derived(self, edits: Sequence[Edit], ends: set[Key]) -> None:
        """Effort does not count a derived edit, so it must be of a relation on a span that the gesture edits."""
        for one in (edit.before or edit.after for edit in edits if edit.derived):
            if not isinstance(one, Relation) or ends.isdisjoint(self._key(one)[0]):
                raise InputError("a derived edit must be of a relation, on a span that the same change edits")

    def _ends_on_stored_spans(self, near: set[Key], changed: Twins) -> Iterator[Edit]:
        """Refuses a relation whose span is not there. After a merge, an end takes the label id that its span is stored
        with, so that the two still belong together when the merge is undone.
        """
        added = (key for key, twins in changed.items() if twins and isinstance(twins[0], Relation))
        for key in sorted({*near, *added}):
            taken = {relation.key for relation in self._twins(key, changed)}
            for relation in self._twins(key, changed):
                head, tail = (self._stored_end(end, changed) for end in relation.ends)
                if (tied := relation.replace(head=head, tail=tail)) != relation:
                    yield Edit(relation, None if tied.key in taken else tied, derived=True)
                    taken.add(tied.key)

    def _stored_end(self, end: End, changed: Twins) -> End:
        if isinstance(end, str):
            return end
        keys = [span.key for span in self._twins((end[0], self._scheme.by_reference[end[1]].reference), changed)]
        if not keys:
            raise EditConflict("there is no such span at an end of that relation")
        return end if end in keys else keys[0]

    def _check_groups(self, changed: Twins) -> None:
        """Refuses a second category where a group takes one. Those that were shown together may return."""
        for group, labels in self._scheme.groups.items():
            keys = [key for label in labels if group.one_of and self._twins(key := ((), label.reference), changed)]
            is_new = any(not self._held.get(key) for key in keys)
            if len(keys) > 1 and is_new and not all(key in self._suggested for key in keys):
                raise Refusal(gettext_noop("a document can have only one category of “%(name)s”"), name=group.name)

    def _check_overlaps(self, changed: Twins) -> None:
        """Refuses a span that was placed against the overlap rule. Spans that were shown together may return."""
        comparisons = 0
        for key, other in self._neighbours(changed):
            comparisons += len(key[0]) * len(other[0])
            if comparisons > MAX_COMPARISONS:
                raise Refusal(gettext_noop("this change would put too many spans on top of each other"))
            pair = [(changed.get(each) or self._held[each])[0] for each in (other, key)]
            if self._scheme.conflict(*pair) and not (key in self._suggested and other in self._suggested):
                one, another = (self._scheme.by_reference[span.label].shown_name for span in pair)
                message = gettext_noop("“%(one)s” and “%(other)s” may not overlap, as they would at character %(at)s")
                raise Refusal(message, one=one, other=another, at=max(span.start for span in pair))

    def _neighbours(self, changed: Twins) -> Iterator[tuple[SpanKey, SpanKey]]:
        """Each newly placed span with each that it may overlap once the gesture is applied."""
        placed = SpanIndex(())
        for key in _of_spans(changed):
            if not self._held.get(key):
                self._index = self._index or SpanIndex(_of_spans(self._held))
                staying = (other for other in self._index.touching(key) if changed.get(other, True))
                yield from ((key, other) for other in chain(staying, placed.touching(key)))
                placed.add(key)


def _may_be_offered(edit: Edit) -> bool:
    if isinstance(edit.before, Span) and isinstance(edit.after, Span):
        return edit.kind == "attribute" and edit.before.concept == edit.after.concept
    return edit.of == "relation" and edit.kind in ("add", "remove")


def _of_spans(twins: Twins) -> Iterator[SpanKey]:
    return (key for key, held in twins.items() if held and isinstance(held[0], Span))
