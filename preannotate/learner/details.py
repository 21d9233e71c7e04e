"""Attributes, concepts and fragments that follow the phrase."""

from collections.abc import Mapping

from annotator.text import Span
from preannotate.learner.memory import Details, Memory, Tallies
from preannotate.learner.prepared import PreparedDocument, TokenSpan
from preannotate.sources import fitting

_SAME = "same"


def remembered(memory: Memory, doc: PreparedDocument, candidate: TokenSpan) -> Details:
    """What the phrase's latest span with this label had."""
    return memory.details.get(doc.tokens.key(*candidate[:2]), {}).get(candidate[2]) or Details()


def with_details(span: Span, details: Details, doc: PreparedDocument, tallies: Tallies) -> Span:
    """A remembered value is given while such values have proved right more often than not, and than the static ones.

    It never overrules a default: such an attribute marks the exceptions, like negation, which depend on the context.
    """
    scheme, attributes = doc.pipeline.scheme, dict(span.attributes)
    label = scheme.by_reference.get(span.label)
    defaults = {one.name for one in label.attributes if one.default} if label else ()
    for name, value in details.attributes.items():
        static = tallies.rate(_kind("static", span, name), _SAME, 1) if name in span.attributes else 0
        if name not in defaults and tallies.rate(_kind("memory", span, name), _SAME, 1) >= max(0.5, static):
            attributes[name] = value
    if label and label.id:
        # A frozen learner may still know the label by an earlier id, and its attributes by earlier names.
        [today] = scheme.resolved_spans([span.replace(attributes=attributes)])
        span, attributes = today, fitting(today.attributes, label)
    return span.replace(attributes=attributes, concept=details.concept or span.concept)


def with_missing_details(span: Span, details: Details, doc: PreparedDocument, tallies: Tallies) -> Span:
    """What the span's source says stands, and the memory only fills the gaps."""
    filled = with_details(span, details, doc, tallies)
    return span.replace(attributes=filled.attributes | span.attributes, concept=span.concept or filled.concept)


def tally_details(memory: Memory, doc: PreparedDocument, gold: Mapping[TokenSpan, Span], tallies: Tallies) -> None:
    """Counts how often the memory's attribute values, and the static ones, were those of the finished spans."""
    for candidate, span in gold.items():
        static = doc.static_at.get(candidate)
        offers = {
            "memory": remembered(memory, doc, candidate).attributes,
            "static": static.attributes if static else {},
        }
        for by, offered in offers.items():
            for name, value in offered.items():
                tallies.add(_kind(by, span, name), [_SAME] * (span.attributes.get(name) == value))


def _kind(by: str, span: Span, attribute: str) -> str:
    return f"\t{by}\t{span.label}\t{attribute}"
