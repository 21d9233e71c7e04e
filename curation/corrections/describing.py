"""Puts edits of the gold into words, and cuts the text around them, for the pages that list them."""

from collections.abc import Iterable
from typing import NamedTuple

from django.utils.translation import gettext as _

from annotator.text import Annotations, Relation, Scheme, Span
from annotator.text.annotations import NOTHING, Annotation
from annotator.text.edits import Edit
from annotator.text.excerpts import around, excerpt, whole_words

REACH, LONGEST_QUOTE = 50, 80  # characters


class Described(NamedTuple):
    """One edit as a sentence without its subject. A span comes with the words around it."""

    sentence: str
    text: str = ""
    marked: Annotations = NOTHING


def described(scheme: Scheme, text: str, edits: Iterable[Edit], *, short: bool = False) -> list[Described]:
    """Each edit that is a person's own, and not derived. With `short`, labels are called as annotators know them."""
    return [_with_context(scheme, text, edit, short) for edit in edits if not edit.derived]


def with_names(scheme: Scheme, edit: Edit, *, short: bool = False) -> Edit:
    """The edit as the API gives it: with today's label names, and no word of where an annotation came from."""

    def name_of(label: str) -> str:
        return scheme.by_reference[label].shown_name if short else scheme.by_reference[label].name

    def named(one: Annotation | None) -> Annotation | None:
        return one and _today(scheme, one).bare().relabelled(name_of)

    return Edit(named(edit.before), named(edit.after), derived=edit.derived)


def sentence_of(scheme: Scheme, text: str, edit: Edit, short: bool) -> str:
    named = with_names(scheme, edit, short=short)
    before, after = named.before, named.after
    if before is None or after is None:
        template = _("added %(what)s") if after else _("removed %(what)s")
        return template % {"what": _in_words(text, after or before, None)}
    told = {"before": _in_words(text, before, after), "after": _in_words(text, after, before)}
    return _("changed %(before)s to %(after)s") % told


def _today(scheme: Scheme, one: Annotation) -> Annotation:
    return scheme.resolved_spans([one])[0] if isinstance(one, Span) else scheme.with_todays_ids(one)


def _in_words(text: str, one: Annotation | None, other: Annotation | None) -> str:
    """With those of a span's values that the other side of its edit does not have."""
    assert one is not None
    if not isinstance(one, Span | Relation):
        return one.label
    details = [one.label]
    if isinstance(one, Span) and isinstance(other, Span):
        details += [f"{name}: {value}" for name, value in one.attributes.items() if other.attributes.get(name) != value]
        details += [one.concept] * bool(one.concept and one.concept != other.concept)
    return f"“{_short(one.quote(text))}” ({', '.join(map(_short, details))})"


def _short(words: str) -> str:
    return excerpt(words, (), *whole_words(words, 0, LONGEST_QUOTE))[0]


def _with_context(scheme: Scheme, text: str, edit: Edit, short: bool) -> Described:
    sentence, span = sentence_of(scheme, text, edit, short), edit.after or edit.before
    if not isinstance(span, Span):
        return Described(sentence)
    words, spans = excerpt(text, [span], *around(text, span, REACH))
    return Described(sentence, words, Annotations(tuple(spans)))
