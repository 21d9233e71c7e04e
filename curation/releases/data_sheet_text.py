"""A release's data sheet in Markdown, which its page shows too."""

import re
from collections.abc import Iterable
from typing import Any

from curation.models import Release
from metrics.figures.table import explained, with_interval
from metrics.measures.intervals import Estimate

AGREEMENT_METHOD = (
    "Agreement is the mean over pairs of annotators of their micro F, before adjudication, on the released documents "
    "that both labelled. Lenient F counts an overlap with the same label; strict F does not. The 95% intervals come "
    "from a bootstrap over texts. People who accept the same suggestions agree by that alone."
)


def data_sheet_text(release: Release, *, with_guidelines: bool = False) -> str:
    facts = release.data_sheet
    size = [
        ("Documents", facts["documents"]),
        ("Texts that they come from", facts["texts"]),
        ("Words", facts["words"]),
        ("Spans", facts["spans"]),
        ("Annotators", facts["annotators"]),
        ("Adjudicators", facts["adjudicators"]),
        *([("Of those people, simulated", facts["simulated"])] if facts["simulated"] else []),
        ("Documents left out, as their gold was undecided or out of date", facts["left_out"]),
    ]
    labels = [(row["name"], row["spans"], _f(row["agreement"])) for row in facts["labels"]]
    defined = [row for row in facts["labels"] if row["definition"]]
    agreement = [(row["work"], row["documents"], _f(row["lenient"]), _f(row["strict"])) for row in facts["agreement"]]
    overall = facts["agreement"][0]["lenient"]
    parts = [
        f"# {_plain(facts['project'])}: gold standard {_plain(release.name)}",
        _plain(release.description),
        f"Frozen on {release.created_at:%Y-%m-%d}. Language: {_plain(facts['language'])}. "
        f"Batches: {', '.join(map(str, facts['batches']))}.",
        "## Size",
        _table(("What", "Count"), size),
        "## Labels",
        _table(("Label", "Spans", "Lenient F"), labels),
        "\n".join(f"- **{_plain(row['name'])}**: {_plain(row['definition'])}" for row in defined),
        "## Agreement",
        _table(("Pairs", "Documents", "Lenient F", "Strict F"), agreement),
        AGREEMENT_METHOD,
        f"About the intervals: {explained(overall['note'])}."
        if overall["value"] is not None and overall["note"]
        else "",
        "The documents left out were disputed or had changed, so agreement over all the work may be lower."
        if facts["left_out"]
        else "",
        "## How it was built",
        _table(("Method", "Documents"), facts["documents_by_method"].items()),
        _table(("Why a span is in", "Spans"), facts["spans_by_reason"].items()),
    ]
    if with_guidelines and facts["guidelines"]:
        parts += ["## Guidelines", facts["guidelines"]]
    return "\n\n".join(filter(None, parts)) + "\n"


def _f(stored: dict[str, Any]) -> str:
    f = Estimate(**stored)
    return f"undefined: {f.note}" if f.value is None else with_interval(f, "score")


def _table(header: tuple[str, ...], rows: Iterable[Iterable[object]]) -> str:
    cells = [[f"{cell:,}" if isinstance(cell, int) else _plain(str(cell)) for cell in row] for row in rows]
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *cells))


def _plain(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|#&~]|^[-+]", r"\\\g<0>", " ".join(text.split()))
