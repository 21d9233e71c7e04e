"""A dictionary's entries, and the packed form in which they are shipped and stored."""

import gzip
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from annotator.text.folding import WORD

MAX_TERM_LENGTH = 1_000
UNTYPED = ("untyped",)  # the types of a concept to which its vocabulary gives none


class Entry(msgspec.Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """One concept or term of a dictionary, with all of its names."""

    names: tuple[str, ...]  # the term, then its synonyms
    label: str = ""  # by name; without one, the type table decides
    concept: str = ""
    types: tuple[str, ...] = ()  # UMLS semantic types, MeSH tree numbers or an OBO namespace
    attributes: tuple[tuple[str, str], ...] = ()


_DECODER = msgspec.json.Decoder(Entry)


def usable(names: Iterable[str | None]) -> tuple[str, ...]:
    """A published vocabulary's names without repeats, and without the few that could never be matched."""
    stripped = (name.strip() for name in names if name)
    return tuple(dict.fromkeys(name for name in stripped if len(name) <= MAX_TERM_LENGTH and WORD.search(name)))


def pack(entries: Iterable[Entry], level: int = 9) -> bytes:
    """The entries as gzipped JSON Lines, one a line. The same entries give the same bytes."""
    return gzip.compress(msgspec.json.Encoder().encode_lines(entries), compresslevel=level, mtime=0)


def unpack(packed: bytes) -> list[Entry]:
    return _DECODER.decode_lines(gzip.decompress(packed))


def streamed(path: Path) -> Iterator[Entry]:
    """A packed file's entries, without ever holding them all."""
    with gzip.open(path) as stream:
        while lines := stream.read(1 << 16):
            yield from _DECODER.decode_lines(lines + stream.readline())
