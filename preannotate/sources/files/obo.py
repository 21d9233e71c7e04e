"""OBO ontologies. A term's type is its namespace, or else the prefix of its id.

Published ontologies bend the grammar in definitions, dates and cross-references, and a validating parser refuses them
for it. So only the few tags that a dictionary needs are looked at.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from annotator.formats.reading.inputs import InputFile
from preannotate.sources.entries import Entry, usable
from preannotate.sources.files.given import Given

_OWL = (".owl", ".ttl", ".rdf")
_SYNONYM = re.compile(r'"((?:[^"\\]|\\.)*+)"\s*(EXACT\b)?')
_TRAILING = re.compile(r"\s(?:!.*|\{\w+=.*)")  # a comment or modifiers
_ESCAPES = {"n": " ", "t": " ", "W": " "}


def recognises(given: Given) -> bool:
    return given.file.suffix in (".obo", *_OWL) or given.head.startswith(("format-version:", "[Term]"))


def read(given: Given) -> Iterator[tuple[int, Entry]]:
    """Takes names and exact synonyms, and leaves obsolete terms out."""
    file = given.file
    if file.suffix in _OWL:
        raise file.error("OWL and RDF cannot be read. Give the ontology's OBO file, or a table of its terms.")
    default: list[str] = []
    for line, kind, tags in _stanzas(file):
        default = tags["default-namespace"] or default
        if kind != "[Term]" or "true" in tags["is_obsolete"]:
            continue
        if not tags["id"]:
            raise file.error("this is not valid OBO: the term has no id.", f"line {line}")
        concept = tags["id"][0]
        if names := usable(tags["name"] + tags["exact_synonym"]):
            yield (
                line,
                Entry(names, concept=concept, types=(*(tags["namespace"] or default), concept.partition(":")[0])),
            )


def _stanzas(file: InputFile) -> Iterator[tuple[int, str, dict[str, list[str]]]]:
    """Each one's first line, its kind and its values by tag. The header comes first."""
    start, kind, tags = 1, "", defaultdict[str, list[str]](list)
    for line, text in enumerate(map(str.strip, file.lines()), 1):
        tag, _, value = text.partition(":")
        if text.startswith("["):
            yield start, kind, tags
            start, kind, tags = line, text.split()[0], defaultdict(list)
        elif tag in ("synonym", "exact_synonym"):
            if not (synonym := _SYNONYM.match(value.strip())):
                raise file.error("this is not valid OBO: a synonym stands in quote marks.", f"line {line}")
            if synonym[2] or tag == "exact_synonym":
                tags["exact_synonym"].append(_unescaped(synonym[1]))
        elif tag in ("id", "name", "namespace", "default-namespace", "is_obsolete"):
            tags[tag].append(_unescaped(_TRAILING.sub("", value).strip()))
    yield start, kind, tags


def _unescaped(value: str) -> str:
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), value)
