"""One spelling of a concept id, whatever a file or a person wrote, and the one way to tell several ids apart."""

import re
from collections.abc import Callable
from functools import lru_cache, wraps
from urllib.parse import unquote

NO_CONCEPT = "NIL"  # someone looked, and there is none
JOINER = "|"
_NONE = {"-1", "nil", "cui-less"}
_MESH = r"[CD](?:\d{6}|\d{9})"  # a UMLS id has seven digits
_OBO = ("MONDO", "DOID", "CHEBI", "HP", "GO", "UBERON", "CL")
# Each way of writing an id, with the prefix that it gets.
_SPELLINGS = [
    (prefix, re.compile(pattern, re.IGNORECASE | re.ASCII))
    for prefix, pattern in (
        ("MESH", rf"(?:(?:mesh|msh)[:_] ?)*({_MESH})"),
        (
            "MESH",
            rf"https?://[^/\s]*(?:nlm\.nih\.gov|identifiers\.org|bioontology\.org)/(?=\S*me?sh)\S*[/=:]({_MESH})(?:\.html)?/?",
        ),
        ("UMLS", r"(?:umls(?:_cui)?[:_] ?)?(C\d{7})"),
        ("OMIM", r"o?mim: ?(\d+)"),
        ("NCBIGene", r"ncbi[ _]?gene: ?(\d+)"),
        ("NCBITaxon", r"ncbi[ _]?taxon(?:omy)?[:_] ?(\d+)"),
        *((name, rf"(?:{name}[:_] ?)+(\d+)") for name in ("HGNC", *_OBO)),
    )
]
_ADDRESS = re.compile(r"https?://(?:purl\.obolibrary\.org/obo|identifiers\.org)/([A-Za-z]+)[_:/](\w+)")
_HOMES = {"MESH": "http://id.nlm.nih.gov/mesh/"} | {
    name: f"http://purl.obolibrary.org/obo/{name}_" for name in (*_OBO, "NCBITaxon")
}
_KNOWN = re.compile(rf"(?:{'|'.join(prefix for prefix, _ in _SPELLINGS)}):\w+|{NO_CONCEPT}")
_OTHER_JOINERS = re.compile(r"[,;+]")
_VARIANT = re.compile(r"\|(?:SUB|DEL|INS|INDEL|DELINS|DUP|FS|Allele)\|")  # tmVar's, such as p|SUB|V|600|E
_OFTEN_BARE = re.compile(r"^NCBI(?:Gene|Taxon):")
_LONGEST_CACHED = 200


def _cached(spell: Callable[[str], str]) -> Callable[[str], str]:
    """A corpus repeats its ids. Long ones are not kept, so that the cache stays small whatever a file holds."""
    remembering = lru_cache(maxsize=1 << 14)(spell)
    return wraps(spell)(lambda concept: remembering(concept) if len(concept) <= _LONGEST_CACHED else spell(concept))


def is_variant(concept: str) -> bool:
    return bool(_VARIANT.search(concept))


def split_ids(concept: str) -> list[str]:
    """The ids that it joins, as they are written, with any NIL. The bars of a variant's id are part of that id."""
    if JOINER not in concept or is_variant(concept):
        return [concept] if concept else []
    return [one for one in concept.split(JOINER) if one]


@_cached
def canonical(concept: str) -> str:
    """`D003866`, `mesh:D003866` and its address are `MESH:D003866`, `-1` is NIL, and several ids are joined by "|".

    The ids keep their order and number, since a mention's parts go by them. What is not known stays as it is, such as
    a bare number or the mutation `c.123+1G>A`.
    """
    return JOINER.join(filter(None, map(_listed, split_ids(concept.strip()))))


@_cached
def concept_key(concept: str) -> str:
    """The one spelling of these ids, in whatever order and however often they were given."""
    return JOINER.join(sorted(set(split_ids(canonical(concept)))))


@_cached
def agreement_key(concept: str) -> str:
    """What two people's ids for one mention are compared by. It is not for storing.

    NCBI's genes and species often come as bare numbers, and only some files say which they are.
    """
    return JOINER.join(sorted({_OFTEN_BARE.sub("", one) for one in split_ids(canonical(concept))}))


@_cached
def as_addresses(concept: str) -> str:
    """With each id as the IRI that its vocabulary gives it, where that is known. `canonical` is the reverse."""

    def address(one: str) -> str:
        prefix, _, code = one.partition(":")
        return found if prefix in _HOMES and canonical(found := _HOMES[prefix] + code) == one else one

    return JOINER.join(map(address, split_ids(canonical(concept))))


def is_known_id(written: str) -> bool:
    """Whether this is surely a concept id and no word, as `D003866` is."""
    return (spelled := canonical(written)) != NO_CONCEPT and bool(_KNOWN.fullmatch(spelled))


def has_prefixes(spelled: str) -> bool:
    """Whether what someone typed is written as ids are. Words and numbers are not: "type 2" is a name."""
    parts = (part.partition(":") for part in split_ids(spelled))
    return (
        bool(spelled)
        and " " not in spelled
        and all(prefix == NO_CONCEPT or (prefix and code) for prefix, _, code in parts)
    )


def _listed(written: str) -> str:
    """Commas, semicolons and plus signs are part of many ids, so they join only ids of a known kind."""
    ids = [_spelled(one) for one in _OTHER_JOINERS.split(written) if one.strip()]
    return JOINER.join(ids) if ids and all(map(_KNOWN.fullmatch, ids)) else _spelled(written)


def _spelled(written: str) -> str:
    written = written.strip()
    if written.lower() in _NONE:
        return NO_CONCEPT
    if len(written) > _LONGEST_CACHED:
        return written
    plain = unquote(written)
    if address := _ADDRESS.fullmatch(plain):
        written = plain = f"{address[1]}:{address[2]}"
    for prefix, pattern in _SPELLINGS:
        if found := pattern.fullmatch(plain):
            return f"{prefix}:{found[1].upper()}"
    return written
