"""Looks things up in one person's own work, and nobody else's."""

import re
import unicodedata
from collections import Counter, defaultdict
from functools import cache
from itertools import chain

from django.db.models import Exists, OuterRef, Q, QuerySet, TextField
from django.db.models.functions import Cast

from annotator.models import Project, Question, State, User, Worksheet
from annotator.text import Scheme
from annotator.text.excerpts import segments, whole_words
from annotator.text.folding import fold, phrase_key
from annotator.text.scripts import POINTS, SPELLING_MARKS

MAX_WORDS = 8
PRECEDENT_DOCUMENTS = 300
EXCERPT = 160
# What may stand after a letter and change nothing: an accent that is stored apart, as by macOS, or a soft hyphen.
_ACCENTS = "\u0300-\u036f\xad"


@cache
def _variants() -> dict[str, str]:
    """For each plain Latin, Greek, Cyrillic or Arabic letter, all that fold to it."""
    variants: dict[str, str] = defaultdict(str)
    for char in filter(str.isalpha, map(chr, chain(range(0x700), range(0x1E00, 0x2000)))):
        variants[fold(char)] += char
    return dict(variants)


def _patterns(query: str) -> list[str]:
    """One for each word, whatever its case and accents. Both databases and Python read them alike."""
    plain = re.sub(f"[{POINTS}{_ACCENTS}]", "", unicodedata.normalize("NFC", query))
    words = re.findall(rf"(?:[^\W_]|[{SPELLING_MARKS}])+", plain)[:MAX_WORDS]
    return ["".join(map(_any_spelling, word)) for word in words]


def _any_spelling(char: str) -> str:
    variants, apart = _variants().get(fold(char), ""), unicodedata.normalize("NFD", char)
    if not variants and apart != char:  # Hangul and voiced kana
        return f"(?:{char}|{apart})"
    marks = POINTS if "\u0590" <= char <= "\u06ff" else _ACCENTS
    return f"[{variants}{char}][{marks}]*"


def _containing(worksheets: QuerySet[Worksheet], query: str) -> QuerySet[Worksheet]:
    for pattern in _patterns(query):
        worksheets = worksheets.filter(document__text__regex=pattern)
    return worksheets


def search(project: Project, user: User, *, q: str = "", label: str = "", only: str = "") -> QuerySet[Worksheet]:
    """The documents that the person has worked on, the latest first, each in the last round that they worked on."""
    same = Worksheet.objects.filter(user=user, document=OuterRef("document"), purpose=OuterRef("purpose"))
    begun = Q(updated_at__isnull=False) | Exists(Question.objects.filter(worksheet=OuterRef("pk")))
    worked_on = begun & ~Q(state=State.WITHDRAWN)
    later = same.filter(worked_on, round__gt=OuterRef("round"))
    found = Worksheet.objects.of(project).filter(worked_on, ~Exists(later), user=user)
    if only == "asked":
        found = found.filter(Exists(same.filter(questions__isnull=False)))
    if only == "skipped":
        found = found.filter(state=State.SKIPPED)
    if label:
        ids = [old for old, now in project.scheme.by_reference.items() if now.id == label]
        pattern = f'"label":"({"|".join(ids)})"'
        found = found.alias(stored=Cast("annotations", TextField())).filter(stored__regex=pattern)
    if q.strip() and not _patterns(q):
        found = found.filter(document__text__contains=q.strip())
    return _containing(found, q).select_related("document", "batch").order_by("-updated_at", "-id")


def place_of_match(scheme: Scheme, sheet: Worksheet, q: str = "", label: str = "") -> tuple[int, int] | None:
    """Where the text has what was sought: the words, or else the first span with the label."""
    text, annotations = sheet.document.text, scheme.resolved(sheet.annotations)
    patterns = _patterns(q)
    whole = [r"\W+".join(patterns)] if patterns else []
    for pattern in whole + patterns:
        if found := re.search(pattern, text):
            return found.span()
    linked = {end for relation in annotations.relations if relation.label == label for end in relation.ends}
    labelled = (span for span in annotations.spans if span.label == label or linked & {span.key, *span.concepts})
    return next(((span.start, span.end) for span in labelled), None)


def segments_around(scheme: Scheme, sheet: Worksheet, focus: int) -> list[dict[str, object]]:
    """The text around an offset, in stretches that each name the labels on them."""
    text, spans = sheet.document.text, scheme.resolved(sheet.annotations).spans
    start = max(0, min(focus - EXCERPT // 3, len(text) - EXCERPT))
    start, end = whole_words(text, start, start + EXCERPT)
    return [
        {
            "text": "…" * (0 < since == start) + text[since:to] + "…" * (to == end < len(text)),
            "labels": [spans[index].label for index in sorted(covering)],
        }
        for since, to, covering in segments(spans, start, end)
    ]


def precedents(project: Project, user: User, *, q: str, besides: int | None = None) -> list[tuple[str, int]]:
    """How often the person gave the phrase each label, in the latest documents with its words that they finished."""
    key = phrase_key(q)
    if not key:
        return []
    finished = _containing(Worksheet.objects.of(project).final().filter(user=user).exclude(id=besides or 0), q)
    latest = finished.order_by("-id").values_list("document__text", "annotations")[:PRECEDENT_DOCUMENTS]
    uses = Counter(
        span.label
        for text, stored in latest
        for span in project.scheme.resolved(stored).spans
        if phrase_key(span.quote(text)) == key
    )
    return uses.most_common()
