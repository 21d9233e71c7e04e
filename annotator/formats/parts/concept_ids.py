"""Concept ids as NCBI's corpora write them, in PubTator and in BioC."""

import re

from annotator.text.span import NO_CONCEPT

_WITH_COMMAS = re.compile(r"[\w:.-]*\d(?:, ?[\w:.-]*\d)+")


def concept_from(given: str) -> str:
    """BioRED joins a mention's several ids with commas, and BC5CDR has -1 where there is none."""
    if "," in given and _WITH_COMMAS.fullmatch(given):
        given = re.sub(", ?", "|", given)
    if "-1" in given and all(one == "-1" or re.search(r"\d{4}", one) for one in given.split("|")):
        return "|".join(NO_CONCEPT if one == "-1" else one for one in given.split("|"))
    return given
