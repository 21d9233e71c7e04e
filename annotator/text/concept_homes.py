"""Which sentence of a text gets a relation between concepts. The whole text states it, so it has no place of its own.

It gets one sentence, the same in everyone's copy: it then counts once, and people who agree on it still do.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from annotator.text.annotations import Relation
from annotator.text.concepts import canonical
from annotator.text.span import Span

Pair = frozenset[str]  # of concepts. Rival relations, with another label or direction, must meet in one sentence
Mentions = Sequence[Sequence[Span]]  # one copy's spans, by sentence


def pair_of(relation: Relation) -> Pair:
    """Empty for a relation between spans."""
    return frozenset(canonical(end) for end in relation.ends if isinstance(end, str))


def homes(pairs: Iterable[Pair], copies: Iterable[Mentions]) -> dict[Pair, int]:
    """For each pair, the first of the sentences in which most people mention both. Failing that, either."""
    mentioned: dict[str, set[tuple[int, int]]] = defaultdict(set)
    for copy, sentences in enumerate(copies):
        for index, spans in enumerate(sentences):
            for concept in (concept for span in spans for concept in span.concepts):
                mentioned[canonical(concept)].add((index, copy))
    return {pair: _home(pair, mentioned) for pair in pairs}


def _home(pair: Pair, mentioned: Mapping[str, set[tuple[int, int]]]) -> int:
    each = [mentioned.get(concept, set()) for concept in pair]
    people = Counter(index for index, _ in set.intersection(*each) or set.union(*each))
    return min(people, key=lambda index: (-people[index], index), default=0)
