"""One spelling of each concept id among several people's versions of a document, so that their relations can meet."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import TypeVar

from annotator.text.annotations import Annotations, End
from annotator.text.concepts import JOINER, agreement_key, canonical, split_ids
from annotator.text.scheme import Scheme

Whose = TypeVar("Whose")


def with_one_spelling(versions: Mapping[Whose, Annotations], scheme: Scheme) -> Mapping[Whose, Annotations]:
    """Where relations join concepts, an id that is written in several ways gets one, at ends and mentions alike."""
    ends = {end for own in versions.values() for one in own.relations for end in one.ends if isinstance(end, str)}
    mentioned = (one for own in versions.values() for span in own.spans for one in span.concepts)
    if not ends or not (spelt := _respellings({*ends, *mentioned})):
        return versions
    moves: dict[End, End] = dict(spelt.items())

    def respelt(own: Annotations) -> Annotations:
        spans = [
            span.replace(concept=JOINER.join(spelt.get(one, one) for one in split_ids(span.concept)))
            for span in own.spans
        ]
        relations = [scheme.with_todays_ids(one.moved(moves) or one) for one in own.relations]
        return Annotations.of([*spans, *relations, *own.categories])

    return {whose: respelt(own) for whose, own in versions.items()}


def _respellings(ids: Iterable[str]) -> dict[str, str]:
    alike = defaultdict(list)
    for one in ids:
        alike[agreement_key(one)].append(one)
    spelt = {}
    for key, ways in alike.items():
        fuller = set(map(canonical, ways)) - {key}  # a gene and a species may have one number, and stay apart
        if len(ways) > 1 and len(fuller) < 2 and len(split_ids(key)) == 1:
            spelt.update(dict.fromkeys(ways, min(fuller, default=key)))
    return spelt
