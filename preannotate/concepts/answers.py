"""What the workspace is told about concepts."""

from msgspec import Struct


class OfferedConcept(Struct):
    id: str  # one, several joined by "|", or NIL
    name: str = ""
    synonyms: list[str] = []
    parents: list[str] = []  # their names
    score: float = 1.0
    sure: bool = False  # it may be filled in without a sign of doubt
    reason: str = ""
    matched: str = ""  # in a search, the name that fitted


class Candidates(Struct):
    candidates: list[list[OfferedConcept]]  # for each span that was wanted
    names: dict[str, str]  # of the ids that the spans have
    preparing: bool  # some vocabulary is being indexed, so its labels have no candidates yet


class Found(Struct):
    results: list[OfferedConcept]
    preparing: bool  # some vocabulary was left out, since it is being indexed
