"""Reads dictionary and rule files. Each reader yields what it finds, with the place where it stood."""

import gzip
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO, NamedTuple

from msgspec import structs

from annotator.errors import InputError
from annotator.text.folding import WORD
from preannotate.sources.entries import Entry
from preannotate.sources.rules import Rule

MAX_TERMS = 3_000_000
MAX_TERM_LENGTH = 1_000
MAX_RULES = 1_000
MAX_UNPACKED = 1_000_000_000  # bytes of a gzipped file that is read whole

Found = Iterator[tuple[int, Entry | Rule | str]]  # by line; a string is a notice


class Contents(NamedTuple):
    entries: list[Entry]
    rules: list[Rule]  # a pattern file's patterns that are no plain phrases
    notices: list[str]


def read_dictionary(
    paths: Sequence[Path],
    label: str = "",
    check: Callable[[Entry | Rule], object] = lambda found: None,
    language: str = "",
) -> Contents:
    """The files as one dictionary. `label` takes the place of their own labels, and `check` may raise InputError."""
    contents = Contents([], [], [])
    terms = 0
    for path in paths:
        for line, found in _read(path, paths, label, language):
            if isinstance(found, str):
                contents.notices.append(f"{path.name}: {found}")
                continue
            found = structs.replace(found, label=label) if label else found
            try:
                if isinstance(found, Rule):
                    contents.rules.append(found)
                else:
                    _check_entry(found)
                    contents.entries.append(found)
                    terms += len(found.names)
                if terms > MAX_TERMS or len(contents.rules) > MAX_RULES:
                    raise InputError(f"a dictionary holds at most {MAX_TERMS:,} terms and {MAX_RULES:,} patterns.")
                check(found)
            except InputError as error:
                raise InputError(error.cause, place=at_line(path, line)) from None
    if not contents.entries and not contents.rules:
        raise InputError("there are no terms in this file.", place=", ".join(path.name for path in paths))
    return contents


def read_rules(path: Path, check: Callable[[Rule], object] = lambda rule: None) -> list[Rule]:
    """A TOML rule file, or spaCy patterns as JSON Lines. `check` may raise InputError."""
    from preannotate.sources.files import rule_file, spacy_patterns

    rules: list[Rule] = []
    for line, rule in (spacy_patterns.rules if kind(path) in (".jsonl", ".json") else rule_file.rules)(path):
        try:
            if len(rules) == MAX_RULES:
                raise InputError(f"a file holds at most {MAX_RULES:,} rules.")
            check(rule)
        except InputError as error:
            raise InputError(error.cause, place=f"{at_line(path, line)}, rule “{rule.name}”") from None
        rules.append(rule)
    if not rules:
        raise InputError("there are no rules in this file. Each starts with a line [[rule]].", place=path.name)
    return rules


def kind(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def at_line(path: Path, line: int) -> str:
    return f"{path.name}, line {line}" if line else path.name


def opened(path: Path) -> IO[bytes] | gzip.GzipFile:
    return gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb")


def whole(path: Path) -> bytes:
    if path.suffix.lower() != ".gz":
        return path.read_bytes()
    with opened(path) as stream:
        data = b"".join(iter(lambda: stream.read(1 << 24) if stream.tell() <= MAX_UNPACKED else b"", b""))
    if len(data) > MAX_UNPACKED:
        raise InputError(f"it unpacks to more than {MAX_UNPACKED // 10**9} GB.", place=path.name)
    return data


def usable(names: Iterable[str | None]) -> tuple[str, ...]:
    """A published vocabulary's names without repeats, and without the few that could never be matched."""
    stripped = (name.strip() for name in names if name)
    return tuple(dict.fromkeys(name for name in stripped if len(name) <= MAX_TERM_LENGTH and WORD.search(name)))


def _read(path: Path, together: Sequence[Path], label: str, language: str) -> Found:
    from preannotate.sources.files import mesh, obo, spacy_patterns, term_tables, umls

    try:
        if path.is_dir() or kind(path) == ".rrf":
            yield from umls.read(path, together, language)
        elif kind(path) in (".xml", "") and mesh.is_xml(path):
            yield from mesh.read(path)
        elif kind(path) == ".obo":
            yield from obo.read(path)
        elif kind(path) in (".jsonl", ".json"):
            yield from spacy_patterns.read(path)
        else:
            yield from term_tables.read(path, label)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError("this gzip file is damaged or cut off.", place=path.name) from None


def _check_entry(entry: Entry) -> None:
    for name in entry.names:
        if len(name) > MAX_TERM_LENGTH:
            raise InputError(f"a term may have at most {MAX_TERM_LENGTH:,} characters; this one has {len(name):,}.")
        if not WORD.search(name):
            raise InputError(f"the term “{name}” has no letter or digit." if name else "the term is missing.")
    if not entry.label and not entry.categories:
        raise InputError(
            f"“{entry.names[0]}” has no label. Give it one in a label column, or choose one label for the whole file "
            "(on the command line: --dictionary LABEL=FILE)."
        )
