"""Short ways to write annotators' work and dictionaries for the gold tests."""

from annotator.text import Span
from metrics.measures.gold.lexicon import Lexicon
from preannotate.pipeline import Pipeline
from preannotate.sources.dictionary import Dictionary, Labelling
from preannotate.sources.entries import Entry
from preannotate.sources.rules import RuleSource
from preannotate.sources.term_index import TermIndex


def mark(text, phrase, label, **attributes):
    start = text.index(phrase)
    return Span(start, start + len(phrase), label, attributes=attributes)


def lexicon(scheme, terms=None, rules=()):
    entries = [Entry((term,), label) for label, listed in (terms or {}).items() for term in listed]
    sources = [Dictionary("Terms", TermIndex(entries), Labelling(scheme))] if entries else []
    return Lexicon(Pipeline(scheme, [*sources, *(RuleSource(rule, scheme) for rule in rules)]), scheme)
