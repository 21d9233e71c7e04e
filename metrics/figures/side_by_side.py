"""What each person made of a document, and where they differ in any layer."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from annotator.models import Gold, Purpose, StoredDocument, Worksheet
from annotator.text.annotations import NOTHING, Annotation, Annotations, Key
from annotator.text.layers import VALUE_LAYERS, labels_in, values_of
from annotator.text.span import SpanKey
from annotator.text.spellings import with_one_spelling
from metrics.figures.study import Study

ABOUT_EFFORT = ("changes", "suggestions", "rushed", "no-spans", "both-ways", "known-quality")


class AnnotatedVersion(NamedTuple):
    """What one or more people ended with."""

    people: list[tuple[str, str]]  # name and condition
    annotations: Annotations


class Compared(NamedTuple):
    document: StoredDocument
    people: list[str]
    versions: list[AnnotatedVersion]  # the commonest first
    shown: Annotations | None  # where someone was assisted
    holders: dict[Key, list[str]]  # who has each annotation
    disputed_values: dict[SpanKey, list[str]]  # the attributes on which a span's holders differ; "" is the concept
    gold: Annotations | None = None  # where the work is compared with it
    gold_keys: frozenset[Key] = frozenset()

    def is_disputed(self, annotation: Annotation) -> bool:
        """Whether some have it and others do not, of the people and the gold."""
        holders = len(self.holders.get(annotation.key, ())) + (annotation.key in self.gold_keys)
        return 0 < holders < len(self.people) + (self.gold is not None)


def compare(study: Study, ids: Sequence[int], show: str = "", other: str = "", **_: str) -> list[Compared]:
    """Loads these documents with the work of the people in scope. Take the ids from `documents.behind`."""
    scheme, sheets = study.project.scheme, Worksheet.objects.of(study.project).filter(document__in=ids)
    if show == "known-quality":
        sheets = sheets.filter(purpose=Purpose.QUALITY, finished_at__isnull=False)
    elif number := study.scope.round or (1 if show in ABOUT_EFFORT else None):
        sheets = sheets.counted().filter(round=number)
    else:
        sheets = sheets.counted().filter(assignment__sent_back=False)
    people = [study.annotator, study.person(other)] if other and study.annotator else study.people
    if show == "gold" and study.annotator:
        people = [study.annotator]
    by_document: dict[int, dict[int, Worksheet]] = defaultdict(dict)  # each person's latest round
    for sheet in sheets.filter(user__in=people).order_by("round"):
        by_document[sheet.document_id][sheet.user_id] = sheet
    settled = Gold.objects.of(study.project).settled().filter(document__in=ids)
    golds = dict(settled.values_list("document", "annotations")) if show == "gold" else {}

    def compared(document: StoredDocument) -> Compared:
        versions: list[AnnotatedVersion] = []
        holders = defaultdict(list)
        own = sorted(by_document[document.id].values(), key=lambda sheet: study.names[sheet.user_id])
        assisted = [sheet for sheet in own if sheet.condition == "assisted"]
        shown = (assisted[0].shown if show == "known-quality" else document.suggestions) if assisted else None
        read: dict[int | str | None, Annotations] = {
            sheet.id: scheme.resolved(sheet.annotations).bare() for sheet in own
        }
        if document.id in golds:
            read["gold"] = scheme.resolved(golds[document.id]).bare()
        alike = with_one_spelling(read if shown is None else read | {None: scheme.resolved(shown)}, scheme)
        for sheet in own:
            name, kept = study.names[sheet.user_id], alike[sheet.id]
            if not (same := next((version for version in versions if version.annotations == kept), None)):
                versions.append(same := AnnotatedVersion([], kept))
            same.people.append((name, sheet.condition))
            for annotation in kept.all:
                holders[annotation.key].append(name)
        versions.sort(key=lambda version: -len(version.people))
        names = [study.names[sheet.user_id] for sheet in own]
        gold = alike.get("gold")
        values = _disputed_values(study, [*(version.annotations for version in versions), gold or NOTHING])
        keys = frozenset(one.key for one in (gold or NOTHING).all)
        return Compared(document, names, versions, alike.get(None), dict(holders), values, gold, keys)

    documents = StoredDocument.objects.of(study.project).filter(id__in=ids).select_related("batch")
    return [compared(document) for document in documents.order_by("id")]


def _disputed_values(study: Study, versions: Sequence[Annotations]) -> dict[SpanKey, list[str]]:
    given = defaultdict(list)
    for span in (span for version in versions for span in version.spans):
        given[span.key].append(
            {name: value for layer in VALUE_LAYERS for name, value in values_of(span, layer).items()}
        )

    with_ids = {label.id for label in labels_in(study.project.scheme, "concepts")}

    def differ(name: str, label: str, each: list[dict[str, str]]) -> bool:
        # Unless people give concept ids, a missing one only means that the span was not suggested.
        blank_counts = bool(name) or label in with_ids
        return len({values.get(name) for values in each if blank_counts or name in values}) > 1

    differing = {
        key: [name for name in sorted(set().union(*each)) if differ(name, key[1], each)] for key, each in given.items()
    }
    return {key: names for key, names in differing.items() if names}
