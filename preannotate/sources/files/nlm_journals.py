"""NLM's lists of the journals in PubMed: J_Medline.txt and J_Entrez.txt."""

import re
from collections.abc import Iterator

from preannotate.sources.entries import Entry, usable
from preannotate.sources.files.given import Given
from preannotate.sources.pubmed.syntax import JOURNAL


def recognises(given: Given) -> bool:
    return bool(re.match(r"-*\s*JrId: ", given.head))


def read(given: Given) -> Iterator[tuple[int, Entry]]:
    file = given.file
    fields: dict[str, str] = {}
    for line, text in enumerate(file.lines(), 1):
        name, _, value = text.partition(":")
        fields[name] = value.strip()
        if name == "NlmId":  # a record's last field
            if names := usable(map(fields.get, ("JournalTitle", "MedAbbr", "IsoAbbr"))):
                yield line, Entry(names, JOURNAL, f"NLM:{fields[name]}")
            fields = {}
