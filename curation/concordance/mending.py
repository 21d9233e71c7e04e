"""What one action makes of a document's lines: the edits of its gold, and the lines that are passed over."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, Literal

from msgspec import Struct

from annotator.errors import InputError
from annotator.text import Annotations, Label, Relation, Scheme, Span
from annotator.text.annotations import NOTHING
from annotator.text.concepts import canonical
from annotator.text.edits import Edit, EditConflict
from annotator.text.save_checks import Draft
from curation.concordance.lines import Line
from curation.concordance.words import Phrase

Verb = Literal["label", "resize", "concept", "attribute", "clear"]
PASSED_OVER = {
    "same": "already as you want it",
    "no span": "the gold has no span there",
    "no gold": "the document has neither gold nor finished work yet",
    "overlap": "it would overlap another span, which the labels' overlap rules forbid",
    "no words": "those words are not there",
    "no attribute": "its label has no such attribute or value",
    "withheld": "the document is yours to label first",
    "changed": "it has changed since you looked",
}


class Action(Struct, frozen=True, omit_defaults=True, dict=True):
    verb: Verb
    label: str = ""  # an id
    concept: str = ""  # with "label", only for the spans that it adds or re-labels. Empty takes a span's id away
    words: str = ""  # that a span is resized to; by default, the hit
    attribute: str = ""
    value: str = ""

    @cached_property
    def phrase(self) -> Phrase:
        return Phrase(self.words)

    def sentence(self, scheme: Scheme, what: str) -> str:
        """Without a subject, as the gold's log has it."""
        match self.verb:
            case "label":
                return f"labelled {what} as {scheme.by_reference[self.label].name}"
            case "resize":
                return f"resized {what} to " + (f"“{self.words}”" if self.words else "the words that were sought")
            case "concept":
                return f"gave {what} the concept {self.concept}" if self.concept else f"took the concept off {what}"
            case "attribute" if self.value:
                return f"set {self.attribute} to {self.value} on {what}"
        return f"took {self.attribute} off {what}" if self.verb == "attribute" else f"cleared {what}"


class Outcome(Struct, array_like=True, gc=False):
    """Of one line. It changes `before` into `after`, unless it is `passed_over` for a key of PASSED_OVER."""

    document: int
    start: int
    end: int
    before: Span | None = None
    after: Span | None = None
    passed_over: str = ""


class Mended(Struct):
    outcomes: list[Outcome]
    edits: list[Edit[Any]]  # as one gesture, without the derived edits that a correction adds by itself
    relations_moved: int = 0
    relations_removed: int = 0


class _PassOver(Exception):
    pass


def mend(scheme: Scheme, action: Action, lines: Sequence[Line], gold: Annotations, usual_concept: str = "") -> Mended:
    """Each line is tried by itself, so one that cannot be changed does not hold up the others.

    `gold` is as it is stored. A span that gets a new label on just the hit also gets the `usual_concept`, if any.
    """
    text, today = lines[0].document.text, scheme.resolved(gold)
    draft, mended = Draft(scheme, len(text), NOTHING, gold), Mended([], [])
    for outcomes in _together(scheme, action, lines, today, usual_concept):
        edits = [Edit(one.before, one.after) for one in outcomes if not one.passed_over]
        try:
            draft.apply(draft.checked(edits))
            mended.edits += edits
        except (EditConflict, InputError):
            for outcome in outcomes:
                outcome.passed_over = "overlap"
        mended.outcomes += outcomes
    if today.relations and mended.edits:
        mended.edits += _following_concepts(scheme, today, mended.edits)
        whole = Draft(scheme, len(text), NOTHING, gold)
        whole.apply(whole.checked(mended.edits))
        after = {one.key for one in scheme.resolved(whole.annotations).relations}
        mended.relations_removed = len(today.relations) - len(after)
        mended.relations_moved = len(after - {one.key for one in today.relations})
    return mended


def _together(
    scheme: Scheme, action: Action, lines: Sequence[Line], gold: Annotations, usual: str
) -> list[list[Outcome]]:
    """An outcome for each mention. Spans that are resized onto the same words become one, so they go together."""
    by_key, by_pieces = {span.key: span for span in gold.spans}, {span.pieces: span for span in gold.spans}
    groups: dict[object, list[Outcome]] = defaultdict(list)
    seen = set()  # several people's lines can be of one mention
    for line in lines:
        own = line.span or Span(line.start, line.end, "")
        before = by_key.get(own.key) or by_pieces.get(own.pieces)
        if (mention := (before or own.replace(label="")).key) in seen:
            continue
        seen.add(mention)
        outcome = Outcome(line.document.id, line.start, line.end, before)
        try:
            outcome.after = _changed(scheme, action, line, before, usual)
            if (before and before.bare()) == outcome.after:
                raise _PassOver("same")
        except _PassOver as passing:
            outcome.after, outcome.passed_over = None, str(passing)
        group = groups[outcome.after.key if outcome.after and action.verb == "resize" else len(seen)]
        if group:
            outcome.after = None
        group.append(outcome)
    return [group[::-1] if len(group) > 1 else group for group in groups.values()]


def _changed(scheme: Scheme, action: Action, line: Line, before: Span | None, usual: str) -> Span | None:
    if action.verb == "label" and line.start < line.end:
        new = (line.span or Span(line.start, line.end, "")).key_only().replace(label="")
        concept = action.concept or (usual if new.pieces == ((line.start, line.end),) else "")
        return _labelled((before or new).bare(), scheme.by_reference[action.label], concept)
    if before is None:
        raise _PassOver("no span")
    span = before.bare()
    if action.verb == "resize":
        places = action.phrase.places(line.document.text) if action.words else [(line.start, line.end)]
        near = [(start, end) for start, end in places if start < span.end and span.start < end]
        if not near:
            raise _PassOver("no words")
        return span.replace(start=near[0][0], end=near[0][1], fragments=())
    if action.verb == "concept":
        return span if canonical(span.concept) == action.concept else span.replace(concept=action.concept)
    if action.verb == "attribute":
        if action.value and not scheme.by_reference[span.label].admits(action.attribute, action.value):
            raise _PassOver("no attribute")
        values = span.attributes | {action.attribute: action.value}
        return span.replace(attributes={name: value for name, value in values.items() if value})
    return None


def _labelled(span: Span, label: Label, concept: str) -> Span:
    """It keeps the values that the label admits, and starts with the label's defaults for the others."""
    if span.label == label.id:
        return span
    values = label.defaults | {name: value for name, value in span.attributes.items() if label.admits(name, value)}
    return span.replace(label=label.id, attributes=values, concept=concept or span.concept)


def _following_concepts(scheme: Scheme, gold: Annotations, edits: Sequence[Edit]) -> Iterator[Edit]:
    """A relation between concepts follows an id that all its mentions trade for one other, and goes with its last."""
    left = Counter(one for span in gold.spans for one in span.concepts)
    successors: dict[str, set[str]] = defaultdict(set)
    for edit in edits:
        old = edit.before.concepts if edit.before else []
        new = edit.after.concepts if edit.after else []
        left.update(new)
        left.subtract(old)
        for one in old:
            successors[one].add(new[0] if len(old) == len(new) == 1 else "")
    moves: Any = {old: (len(new) == 1 and min(new)) or None for old, new in successors.items() if left[old] <= 0}
    taken = {relation.key for relation in gold.relations}
    for relation in gold.relations:
        if any(end in moves for end in relation.ends):
            moved: Relation | None = relation.moved(moves)
            moved = moved and scheme.with_todays_ids(moved)
            if moved and (moved.head == moved.tail or moved.key in taken):
                moved = None
            taken.update([moved.key] if moved else [])
            yield Edit(relation, moved and moved.bare(), derived=True)
