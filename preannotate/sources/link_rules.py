"""Rules whose label is a relation: each match links the spans that the pattern's placeholders stood on."""

import re
from collections.abc import Iterator
from itertools import product

from annotator.errors import InputError
from annotator.text import Document, Label, Scheme, Span
from annotator.text.annotations import End, Relation
from preannotate.sources import SourceError, digest, label_named
from preannotate.sources.patterns import all_matches
from preannotate.sources.rules import RULE, CompiledRule, Rule, too_slow
from preannotate.sources.stand_ins import SPAN_OF

ENDS = ("head", "tail")  # the names of the pattern's groups
MOST_PAIRS, PAIRS_A_SPAN = 1_000, 20  # in one document; two repeated placeholders could pair each span with each
_MARK = re.compile(r"\(\?P?<(head|tail)>")
_MARKED = re.compile(_MARK.pattern + r"((?:\{\{@[^{}]+\}\}\|?)+)\)")
_HOW_TO_MARK = "as in (?P<head>{{@Drug}}) and (?P<tail>{{@Dose}})"


class LinkRule(CompiledRule):
    """Suggests relations between a document's spans, or between the concepts that they mention."""

    def __init__(self, rule: Rule, label: Label, scheme: Scheme) -> None:
        """Raises InputError if the rule is not sound."""
        super().__init__(rule, label, scheme)
        if rule.tokens:
            raise _fault("a token pattern cannot name spans, so a relation needs a regular expression.")
        self.label, self._scheme = label, scheme
        self.version = digest((rule, label.heads, label.tails, label.directed, label.between))
        self.backwards = False  # whether the second of two plain placeholders is the head
        marked = rule.expression if _MARK.search(rule.expression) else self._with_marks()
        self._check_marks(marked)
        self._pattern = self.compiled(marked)
        if not self._pattern.groupindex.keys() >= set(ENDS):
            raise _fault(r"a placeholder cannot stand inside [ ]. For the brackets themselves, write \[ and \].")

    def suggest(self, document: Document) -> list[Relation]:
        """The relations for a document that holds its final spans."""
        return [relation for pair in self.pairs(document) for relation in self.relations(*pair)]

    def pairs(self, document: Document) -> list[tuple[Span, Span]]:
        """Each head and tail that the pattern finds, once. Matches may overlap, and so share a span."""
        spans = self.stand_ins.visible(document)
        if len(spans) < 2:
            return []
        text, room = self.stand_ins.overwritten(document.text, spans.values()), MOST_PAIRS + PAIRS_A_SPAN * len(spans)
        starts: dict[tuple[int, int], None] = {}
        try:
            matches = all_matches(self._pattern, text, overlapped=True)
        except TimeoutError:
            raise too_slow(document) from None
        for match in matches:
            heads, tails = map(match.starts, ENDS)
            if len(starts) + len(heads) * len(tails) > room:
                raise SourceError(f"It would make over {room:,} links in the document “{document.id}”.")
            starts.update(dict.fromkeys(product(heads, tails)))
        # A text may itself hold the letters that stand for a span.
        found = ((spans[head], spans[tail]) for head, tail in starts if head in spans and tail in spans)
        return [pair for pair in found if self.fires_at(document, pair[0]) and self._joins(*pair)]

    def relations(self, head: Span, tail: Span) -> Iterator[Relation]:
        """One between two spans. Between concepts, one for each pair of their ids."""
        ends: list[tuple[End, End]] = [(head.key, tail.key)]
        if self.label.between == "concepts":
            ends = list(product(head.concepts, tail.concepts))
        for one, other in ends:
            if one != other:
                relation = Relation(self.label.reference, one, other, RULE, self.name, self.reason)
                yield relation if self.label.directed else relation.in_reading_order()

    def _joins(self, head: Span, tail: Span) -> bool:
        return self.label.joins(*(self._scheme.by_reference[span.label].name for span in (head, tail)))

    def _with_marks(self) -> str:
        """The pattern with its two placeholders as `head` and `tail`, in the direction that the scheme allows."""
        names = self._names(self.rule.expression)
        if len(names) < 2:
            has = f"only {{{{@{names[0]}}}}}" if names else "none"
            cause = f"a relation joins two spans, so the pattern needs two placeholders, and it has {has}."
            raise _fault(f"{cause} Try {starting_pattern(self.label, self._scheme)}")
        if len(names) > 2:
            raise _fault(
                f"a relation joins two spans, and the pattern has {len(names)} placeholders. "
                f"Write {{{{...}}}} for what lies between the two, or mark them, {_HOW_TO_MARK}."
            )
        forwards, backwards = self.label.joins(*names), self.label.joins(*reversed(names))
        if not forwards and not backwards:
            raise self._may_not(f"join {names[0]} and {names[1]}")
        self.backwards = backwards and (self.rule.backwards or not forwards)
        ends = iter(reversed(ENDS) if self.backwards else ENDS)
        return SPAN_OF.sub(lambda placeholder: f"(?P<{next(ends)}>{placeholder[0]})", self.rule.expression)

    def _check_marks(self, pattern: str) -> None:
        marked = _MARKED.findall(pattern)
        heads, tails = (self._names("".join(inside for end, inside in marked if end == own)) for own in ENDS)
        if not heads or not tails or len(marked) < len(_MARK.findall(pattern)):
            raise _fault(f"mark both ends, with nothing but placeholders in each mark, {_HOW_TO_MARK}.")
        for some_heads, some_tails in [*(([one], tails) for one in heads), *((heads, [one]) for one in tails)]:
            if not any(self.label.joins(*pair) for pair in product(some_heads, some_tails)):
                raise self._may_not(f"lead from {some_heads[0]} to {some_tails[0]}")

    def _names(self, pattern: str) -> list[str]:
        """Today's names of the labels in its placeholders."""
        return [label_named(name, self._scheme).name for name in SPAN_OF.findall(pattern)]

    def _may_not(self, what: str) -> InputError:
        heads, tails = (" or ".join(names) or "any span" for names in (self.label.heads, self.label.tails))
        does = f"leads from {heads} to {tails}" if self.label.directed else f"joins {heads} with {tails}"
        return _fault(f"“{self.label.name}” may not {what}: it {does}.")


def starting_pattern(label: Label, scheme: Scheme) -> str:
    """The plainest pattern for this relation."""
    anything = [one.name for one in scheme.span_labels] or ["Label"]
    return f"{{{{@{(label.heads or anything)[0]}}}}} {{{{...}}}} {{{{@{(label.tails or anything[::-1])[0]}}}}}"


def _fault(cause: str) -> InputError:
    return InputError(cause, field="pattern")
