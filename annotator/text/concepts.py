"""One spelling of a concept id, whatever a file or a person wrote."""

import re
from urllib.parse import unquote

from annotator.text.span import NO_CONCEPT

JOINER = "|"
_NONE = {"-1", "nil", "cui-less"}
_MESH = r"[CD](?:\d{6}|\d{9})"  # a UMLS id has seven digits
# Each way of writing an id, with the prefix that it gets.
_SPELLINGS = [
    (prefix, re.compile(pattern, re.IGNORECASE | re.ASCII))
    for prefix, pattern in (
        ("MESH", rf"(?:(?:mesh|msh)[:_] ?)*({_MESH})"),
        (
            "MESH",
            rf"https?://[^/\s]*(?:nlm\.nih\.gov|identifiers\.org|bioontology\.org)/\S*[/=:]({_MESH})(?:\.html)?/?",
        ),
        ("UMLS", r"(?:umls(?:_cui)?[:_] ?)?(C\d{7})"),
        ("OMIM", r"o?mim: ?(\d+)"),
        ("NCBIGene", r"ncbi ?gene: ?(\d+)"),
        ("NCBITaxon", r"ncbitaxon[:_] ?(\d+)"),
        *(
            (name, rf"(?:{name}[:_] ?)+(\d+)")
            for name in ("HGNC", "MONDO", "DOID", "CHEBI", "HP", "GO", "UBERON", "CL")
        ),
    )
]
_ADDRESS = re.compile(r"https?://(?:purl\.obolibrary\.org/obo|identifiers\.org)/([A-Za-z]+)[_:/](\w+)")
_ID = re.compile(rf"[A-Za-z][\w.]*:[\w.-]+|\d+|{NO_CONCEPT}")
_SEPARATOR = re.compile(r"[|,;+]")


def canonical(concept: str) -> str:
    """`D003866`, `mesh:D003866` and its address are `MESH:D003866`, `-1` is NIL, and several ids are joined by "|".

    The parts keep their order and number, since PubTator's column of parts goes by them. Whatever is not known to be
    a list of ids stays as it is, such as the mutation `c.123+1G>A`.
    """
    parts = [_spelled(part) for part in _SEPARATOR.split(concept) if part.strip()]
    if all(map(_ID.fullmatch, parts)):
        return JOINER.join(parts)
    return _spelled(concept)


def concept_key(concept: str) -> str:
    """What two ways of giving the same ids share, in whatever order."""
    parts = (spelled := canonical(concept)).split(JOINER)
    return JOINER.join(sorted(set(parts))) if all(map(_ID.fullmatch, parts)) else spelled


def _spelled(written: str) -> str:
    written = written.strip()
    if written.lower() in _NONE:
        return NO_CONCEPT
    plain = unquote(written)
    if address := _ADDRESS.fullmatch(plain):
        written = plain = f"{address[1]}:{address[2]}"
    for prefix, pattern in _SPELLINGS:
        if found := pattern.fullmatch(plain):
            return f"{prefix}:{found[1].upper()}"
    return written
