"""The documents behind a figure, with each person's spans side by side."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from annotator.models import Purpose, StoredDocument, Worksheet
from annotator.text import Span
from metrics.figures.anchoring import with_rushed
from metrics.figures.phrases import key_of
from metrics.figures.study import Study, involving
from metrics.figures.suggestions import shown_spans
from metrics.measures.anchoring import seen_both_ways
from metrics.measures.facts import Facts

ABOUT_EFFORT = ("changes", "suggestions", "rushed", "no-spans", "both-ways", "known-quality")


class AnnotatedVersion(NamedTuple):
    """The spans that one or more people ended with."""

    people: list[tuple[str, str]]  # name and condition
    spans: tuple[Span, ...]


class Compared(NamedTuple):
    """One document, with what each person made of it and where they differ."""

    document: StoredDocument
    versions: list[AnnotatedVersion]
    shown: tuple[Span, ...] | None  # where someone was assisted
    disputed: list[tuple[Span, int]]  # the spans that not everyone has, and how many do
    with_disputed_attributes: list[Span]  # those whose attributes differ from person to person


def behind(study: Study, show: str = "", **only: str) -> list[int]:
    """The ids of the documents behind a row of a figure, without those that the viewer has yet to label."""
    facts = _rows(study, show)
    if other := only.pop("other", ""):
        facts = involving(facts, study.person(other))
    if "other_label" in only:
        only["other_label"] = study.label_id(only["other_label"])
    if phrase := only.pop("phrase", ""):
        column = "shown_phrase" if show == "suggestions" else "phrase"
        spellings = facts.words(column) if column in facts.names else ()
        if spellings:
            facts = facts.where(facts.has(column, *(each for each in spellings if key_of(each) == key_of(phrase))))
    facts = facts.where(None, **{name: value for name, value in only.items() if name in facts.names})
    return study.quotable(facts).distinct("document")


def _rows(study: Study, show: str) -> Facts:
    match show:
        case "disagreements":
            return study.final("differences")
        case "attributes":
            values = study.final("attributes")
            first, second = (np.array(values.words(n), object)[values[n]] for n in ("first_value", "second_value"))
            return values.where(first != second)
        case "spans":
            return study.in_last_round(study.narrowed(study.stored("spans")))
        case "suggestions":
            return shown_spans(study)
        case "changes":
            return study.sheets.where((study.sheets["actions"] > 0) | (study.sheets["edits"] > 0))
        case "no-spans":
            return study.sheets.where(spans=0)
        case "rushed":
            return with_rushed(study).where(rushed=1)
        case "both-ways":
            sheets = study.narrowed(study.stored("suggested"), label=False, annotator=False).where(round=1)
            return study.narrowed(sheets.where(sheets.has("document", *seen_both_ways(sheets))))
        case "known-quality":
            return study.effort("sheets").where(purpose=Purpose.QUALITY.value)
        case "gold":
            rows = study.final("gold")
            return rows.where(rows["partial"] + rows["only_first"] + rows["only_second"] > 0)
    return study.final("spans" if study.label else "sheets")


def compare(study: Study, ids: Sequence[int], show: str = "", other: str = "", **_: str) -> list[Compared]:
    """Loads these documents with the work of the people in scope, to be shown side by side."""
    scheme, sheets = study.project.scheme, Worksheet.objects.of(study.project).filter(document__in=ids)
    if show == "known-quality":
        sheets = sheets.filter(purpose=Purpose.QUALITY, finished_at__isnull=False)
    elif number := study.scope.round or (1 if show in ABOUT_EFFORT else None):
        sheets = sheets.counted().filter(round=number)
    else:
        sheets = sheets.final()
    people = [study.annotator, study.person(other)] if other and study.annotator else study.people
    by_document = defaultdict(list)
    for sheet in sheets.filter(user__in=people):
        by_document[sheet.document_id].append(sheet)

    def compared(document: StoredDocument) -> Compared:
        versions: dict[object, AnnotatedVersion] = {}
        own = sorted(by_document[document.id], key=lambda sheet: study.names[sheet.user_id])
        for sheet in own:
            spans = tuple(span.bare() for span in scheme.resolved(sheet.annotations).spans)
            content = frozenset((span.key, *sorted(span.attributes.items())) for span in spans)
            versions.setdefault(content, AnnotatedVersion([], spans)).people.append(
                (study.names[sheet.user_id], sheet.condition)
            )
        ranked = sorted(versions.values(), key=lambda version: -len(version.people))
        votes = Counter(span.key for version in ranked for span in version.spans for _ in version.people)
        each = {span.key: span for version in ranked for span in version.spans}
        disputed = [(each[key], votes[key]) for key in sorted(votes) if votes[key] < len(own)]
        held = [span for version in ranked for span in version.spans]
        differing = {span.key for span in held if span.attributes != each[span.key].attributes}
        assisted = [sheet for sheet in own if sheet.condition == "assisted"]
        shown = (assisted[0].shown if show == "known-quality" else document.suggestions) if assisted else None
        suggested = None if shown is None else scheme.resolved(shown).spans
        return Compared(document, ranked, suggested, disputed, [s for s in held if s.key in differing])

    documents = StoredDocument.objects.of(study.project).filter(id__in=ids).select_related("batch")
    return [compared(document) for document in documents.order_by("id")]
