"""Tells which shipped vocabulary an imported file's ids come from."""

import gzip
from functools import lru_cache

import msgspec

from preannotate.vocabularies.shipped import Vocabulary, vocabularies

ENOUGH = 0.8  # a corpus has ids that were withdrawn since, and some from a neighbouring branch
BEYOND_DOUBT = 0.9


class _Listed(msgspec.Struct, array_like=True, gc=False):
    id: str


@lru_cache(maxsize=64)  # an import asks again at each of its steps
def vocabularies_with(ids: frozenset[str]) -> tuple[str, ...]:
    """The one that has most of these ids, if it has enough of them."""
    shares = {}
    for vocabulary in vocabularies().values():
        if ids and vocabulary.has_ids:
            shares[vocabulary.name] = share = _count_in(vocabulary, ids) / len(ids)
            if share >= BEYOND_DOUBT:
                break
    best = max(shares, key=shares.__getitem__, default="")
    return (best,) if best and shares[best] >= ENOUGH else ()


def _count_in(vocabulary: Vocabulary, ids: frozenset[str]) -> int:
    """From its file, since an index would take far longer to build than this takes to read."""
    if sum(one.startswith(f"{vocabulary.prefix}:") for one in ids) < ENOUGH * len(ids):
        return 0
    with gzip.open(vocabulary.path) as lines:
        return sum(one.id in ids for one in map(msgspec.json.Decoder(_Listed).decode, lines))
