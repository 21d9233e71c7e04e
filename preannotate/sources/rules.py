"""Suggestion rules: a regular expression or a spaCy token pattern, and the label that its matches get."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from operator import attrgetter
from typing import Any, Literal

import regex
from msgspec import Struct

from annotator.errors import InputError
from annotator.text import Document, Label, Scheme, Span
from annotator.text.annotations import Kind
from annotator.text.folding import phrase_key
from preannotate.sources import HIGHEST, NORMAL, NOTHING, SourceError, digest, fitting, label_named
from preannotate.sources.patterns import Place, compile_pattern, find_pattern
from preannotate.sources.placeholders import written_out
from preannotate.sources.stand_ins import SPAN_OF, StandIns
from preannotate.sources.token_patterns import TokenPattern

RULE = "rule"  # the `source` of what a rule suggests; the `entry` is its name
_START = attrgetter("start")


class SpanFields(Struct, frozen=True, dict=True, omit_defaults=True, forbid_unknown_fields=True):
    """What shapes a rule's spans. The learner knows a rule by a digest of these, so that must stay the same."""

    name: str
    label: str = ""
    pattern: str = ""  # a group called `span` chooses the span; other named groups fill attributes
    tokens: tuple[dict[str, Any], ...] = ()
    ignore_case: bool = False
    whole_words: bool = True
    attributes: dict[str, str] = {}
    block: bool = False  # in the place of a label: keeps lower-ranking suggestions off its matches
    sections: tuple[str, ...] = ()  # if any, it fires only in these and their subsections
    priority: int = NORMAL
    reason: str = ""
    lists: dict[str, tuple[str, ...]] = {}  # the words and
    parts: dict[str, str] = {}  # the patterns that its pattern names, as in {{unit}}


class Rule(SpanFields, frozen=True):
    """A suggestion rule, as it is written in a rule file and stored in a project."""

    kind: Kind | None = None  # of its label. A file may leave that to the scheme; a stored rule with none is for spans
    backwards: bool = False  # a relation that may go either way leads from the second placeholder to the first
    # What a scheme would say of its label, for commands that have none:
    between: Literal["spans", "concepts"] = "spans"
    one_of: str = ""  # the name of a group of categories, of which a document gets only one

    @cached_property
    def expression(self) -> str:
        return written_out(self.pattern, self.lists, self.parts)

    @property
    def mentions(self) -> list[str]:
        """The labels whose spans the pattern builds on, as in {{@Drug}}."""
        return SPAN_OF.findall(self.expression)

    def label_in(self, scheme: Scheme) -> Label | None:
        """Today's label of a stored rule."""
        return scheme.find(self.label, self.kind or "span")


def source_name(span: Span) -> str:
    """The name of the rule, dictionary or model that suggested the span."""
    return span.entry if span.source == RULE else span.source


def is_in_section(document: Document, span: Span, number: str) -> bool:
    """Whether the span starts in the section with this number, or in one of its subsections."""
    section = document.section_at(span.start)
    return section is not None and f"{section.number}.".startswith(f"{number}.")


def too_slow(document: Document) -> SourceError:
    cause = f"It took too long on the document “{document.id}”."
    return SourceError(f"{cause} Look for a repeat inside a repeat, as in (a+)+.")


class CompiledRule:
    """What rules for spans, relations and categories share: the checks, the stand-ins and the sections."""

    def __init__(self, rule: Rule, label: Label | None, scheme: Scheme) -> None:
        """Raises InputError if the rule is not sound."""
        self.rule, self.name, self.priority = rule, rule.name, rule.priority
        self.reason = rule.reason or f"matches the rule “{rule.name}”"
        if not rule.name.isprintable():
            raise InputError("a rule's name is one line of plain text.", field="name")
        if not 0 <= rule.priority <= HIGHEST:
            raise InputError(f"a priority lies between 0 and {HIGHEST}.", field="priority")
        if label and label.kind != "span" and rule.attributes:
            raise InputError(f"“{label.name}” is a {label.kind}, and only spans have attributes.", field="attributes")
        if label and len(fitting(rule.attributes, label)) < len(rule.attributes):
            known = "; ".join(f"{one.name} ({', '.join(one.values) or 'any text'})" for one in label.attributes)
            raise InputError(f"{label.name} has only these attributes: {known or 'none'}.", field="attributes")
        if bool(rule.pattern) == bool(rule.tokens):
            raise InputError("a rule needs either a pattern or tokens.", field="pattern")
        try:
            self.stand_ins = StandIns(rule.mentions, scheme)
        except InputError as error:
            raise InputError(error.cause, field="pattern") from None
        self.builds_on = self.stand_ins.letters.keys()

    def compiled(self, expression: str) -> regex.Pattern[str]:
        return compile_pattern(self.stand_ins.put_in(expression), self.rule.ignore_case, self.rule.whole_words)

    def fires_at(self, document: Document, span: Span) -> bool:
        sections = self.rule.sections
        return not sections or any(is_in_section(document, span, number) for number in sections)


class PlaceRule(CompiledRule):
    """A rule whose matches are stretches of the text."""

    def __init__(self, rule: Rule, label: Label | None, scheme: Scheme) -> None:
        super().__init__(rule, label, scheme)
        self._find: Callable[[str], list[Place]]
        if rule.tokens:
            self._find = TokenPattern(rule.tokens, rule.ignore_case).find
        else:
            self._find = partial(find_pattern, self.compiled(rule.expression))

    def places(self, document: Document) -> list[Place]:
        """A rule that `builds_on` labels looks at the document's spans."""
        text = document.text
        if self.builds_on:
            text = self.stand_ins.overwritten(text, self.stand_ins.visible(document).values())
        try:
            return self._find(text)
        except TimeoutError:
            raise too_slow(document) from None


class RuleSource(PlaceRule):
    """A rule for spans, checked and compiled, as a source."""

    def __init__(self, rule: Rule, scheme: Scheme, stop_list: frozenset[str] = frozenset()) -> None:
        """Raises InputError if the rule is not sound."""
        self.label = None if rule.block else label_named(rule.label, scheme)
        super().__init__(rule, self.label, scheme)
        fields = SpanFields(*(getattr(rule, name) for name in SpanFields.__struct_fields__))
        self.version, self._stop_list = digest((fields, stop_list)), stop_list

    def suggest(self, documents: Sequence[Document]) -> list[list[Span]]:
        """Each document's matches. The spans that it builds on are given in reading order."""
        if not self.builds_on:
            return [self._spans(one, found) if (found := self.places(one)) else [] for one in documents]
        having = {at for at, one in enumerate(documents) for span in one.spans if span.label in self.builds_on}
        return [self._spans(one, self.places(one)) if at in having else [] for at, one in enumerate(documents)]

    def _spans(self, document: Document, found: list[Place]) -> list[Span]:
        return [span for place in found if self._applies(span := self._span(document, *place), document)]

    def _applies(self, span: Span, document: Document) -> bool:
        if not self.fires_at(document, span):
            return False
        return not span.label or phrase_key(span.quote(document.text)) not in self._stop_list

    def _span(self, document: Document, start: int, end: int, groups: dict[str, tuple[int, int]]) -> Span:
        if not self.label:
            return Span(start, end, NOTHING)
        span = Span(start, end, self.label.reference, source=RULE, entry=self.name, reason=self.reason)
        inner = document.spans if span.label in self.builds_on else ()
        inner = inner[bisect_left(inner, start, key=_START) : bisect_left(inner, end, key=_START)]
        grown = next((one for one in inner if one.label == span.label and one.end <= end), span)
        values = self.rule.attributes | {name: document.text[since:to] for name, (since, to) in groups.items()}
        return span.replace(attributes=grown.attributes | fitting(values, self.label), concept=grown.concept)
