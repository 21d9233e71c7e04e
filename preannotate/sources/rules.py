"""Suggestion rules: a regular expression or a spaCy token pattern, and the label that its matches get."""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from operator import attrgetter
from typing import Any

from msgspec import Struct

from annotator.errors import InputError
from annotator.text import Document, Label, Scheme, Span
from annotator.text.folding import phrase_key
from preannotate.sources import HIGHEST, NORMAL, NOTHING, SourceError, digest, fitting, label_named
from preannotate.sources.patterns import Place, compile_pattern, find_pattern
from preannotate.sources.placeholders import written_out
from preannotate.sources.token_patterns import TokenPattern

RULE = "rule"  # the `source` of a rule's spans; their `entry` is its name
_SPAN_OF = re.compile(r"\{\{@([^{}]+)\}\}")
_START = attrgetter("start")
_FIRST_STAND_IN = 0xA000  # Yi syllables: letters without case


class Rule(Struct, frozen=True, dict=True, omit_defaults=True, forbid_unknown_fields=True):
    """A suggestion rule, as it is written in a rule file and stored in a project."""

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

    @cached_property
    def expression(self) -> str:
        return written_out(self.pattern, self.lists, self.parts)

    @property
    def mentions(self) -> list[str]:
        """The labels whose spans the pattern builds on, as in {{@Drug}}."""
        return _SPAN_OF.findall(self.expression)


def source_name(span: Span) -> str:
    """The name of the rule, dictionary or model that suggested the span."""
    return span.entry if span.source == RULE else span.source


def is_in_section(document: Document, span: Span, number: str) -> bool:
    """Whether the span starts in the section with this number, or in one of its subsections."""
    section = document.section_at(span.start)
    return section is not None and f"{section.number}.".startswith(f"{number}.")


class RuleSource:
    """One rule, checked and compiled, as a source."""

    def __init__(self, rule: Rule, scheme: Scheme, stop_list: frozenset[str] = frozenset()) -> None:
        """Raises InputError if the rule is not sound."""
        self.rule, self.name, self.priority, self.version = rule, rule.name, rule.priority, digest((rule, stop_list))
        self.label = None if rule.block else label_named(rule.label, scheme)
        self._stop_list = stop_list
        if not rule.name.isprintable():
            raise InputError("a rule's name is one line of plain text.", field="name")
        if not 0 <= rule.priority <= HIGHEST:
            raise InputError(f"a priority lies between 0 and {HIGHEST}.", field="priority")
        if self.label and len(fitting(rule.attributes, self.label)) < len(rule.attributes):
            known = "; ".join(f"{one.name} ({', '.join(one.values) or 'any text'})" for one in self.label.attributes)
            raise InputError(f"{self.label.name} has only these attributes: {known or 'none'}.", field="attributes")
        if bool(rule.pattern) == bool(rule.tokens):
            raise InputError("a rule needs either a pattern or tokens.", field="pattern")
        mentioned = dict.fromkeys(label_named(name, scheme).reference for name in rule.mentions)
        # A span that the pattern mentions is overwritten with letters that stand for its label.
        self.builds_on = {label: chr(_FIRST_STAND_IN + 2 * place) for place, label in enumerate(mentioned)}
        self._find: Callable[[str], list[Place]]
        if rule.tokens:
            self._find = TokenPattern(rule.tokens).find
        else:
            pattern = _SPAN_OF.sub(lambda found: self._stand_in(label_named(found[1], scheme)), rule.expression)
            self._find = partial(find_pattern, compile_pattern(pattern, rule.ignore_case, rule.whole_words))

    def suggest(self, documents: Sequence[Document]) -> list[list[Span]]:
        """Each document's matches. A rule that `builds_on` labels looks at their spans, given in reading order."""
        if not self.builds_on:
            return [self._spans(document, document.text) for document in documents]
        having = {at for at, one in enumerate(documents) for span in one.spans if span.label in self.builds_on}
        return [self._spans(one, self._overwritten(one)) if at in having else [] for at, one in enumerate(documents)]

    def _spans(self, document: Document, text: str) -> list[Span]:
        try:
            found = self._find(text)
        except TimeoutError:
            raise SourceError(
                f"It took too long on the document “{document.id}”. Look for a repeat inside a repeat, as in (a+)+."
            ) from None
        if not found:
            return []
        return [span for place in found if self._applies(span := self._span(document, *place), document)]

    def _applies(self, span: Span, document: Document) -> bool:
        if self.rule.sections and not any(is_in_section(document, span, number) for number in self.rule.sections):
            return False
        return not span.label or phrase_key(span.quote(document.text)) not in self._stop_list

    def _stand_in(self, label: Label) -> str:
        first = self.builds_on[label.reference]
        return f"(?:{first}{chr(ord(first) + 1)}*+)"

    def _overwritten(self, document: Document) -> str:
        """The text with stand-ins for the mentioned spans."""
        pieces, done = [], 0
        for span in sorted(document.spans, key=lambda span: (span.start, -span.end)):
            if span.label in self.builds_on and span.start >= done:
                first = self.builds_on[span.label]
                pieces += [document.text[done : span.start], first.ljust(span.end - span.start, chr(ord(first) + 1))]
                done = span.end
        return "".join([*pieces, document.text[done:]])

    def _span(self, document: Document, start: int, end: int, groups: dict[str, tuple[int, int]]) -> Span:
        if not self.label:
            return Span(start, end, NOTHING)
        reason = self.rule.reason or f"matches the rule “{self.name}”"
        span = Span(start, end, self.label.reference, source=RULE, entry=self.name, reason=reason)
        inner = document.spans if span.label in self.builds_on else ()
        inner = inner[bisect_left(inner, start, key=_START) : bisect_left(inner, end, key=_START)]
        grown = next((one for one in inner if one.label == span.label and one.end <= end), span)
        values = self.rule.attributes | {name: document.text[since:to] for name, (since, to) in groups.items()}
        return span.replace(attributes=grown.attributes | fitting(values, self.label), concept=grown.concept)
