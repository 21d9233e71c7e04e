"""Where a document's gold came from, and how a file says that it is less than a full gold standard."""

from typing import Any

RULE, SINGLE, UNDECIDED = "rule", "single", "undecided"
_MARKS = {SINGLE: "single annotator", UNDECIDED: "needs adjudication"}


def marked(meta: dict[str, Any], origin: str) -> dict[str, Any]:
    return meta | {"gold": _MARKS[origin]} if origin in _MARKS else meta
