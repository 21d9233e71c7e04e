"""A release's data sheet in Markdown, which its page shows too."""

import re
from collections.abc import Iterable
from typing import Any

from annotator.text import Group
from annotator.wording import some
from curation.models import Release
from metrics.figures.credits import VocabularyFacts, credit_lines
from metrics.figures.table import ColumnKind, explained, with_interval
from metrics.figures.wording import BY_SENTENCE
from metrics.measures.intervals import Estimate

AGREEMENT_METHOD = (
    "Agreement is the mean over pairs of annotators of their micro F, before adjudication, on the released documents "
    "that both labelled. The 95% intervals come from a bootstrap over texts. People who accept the same suggestions "
    "agree by that alone."
)
SPAN_METHOD = "Lenient F counts an overlap with the same label; strict F does not."
CONCEPT_METHOD = (
    "Ids are first compared on the spans that both people marked exactly, where an id against none is a disagreement. "
    "End to end, every span with an id counts, and matches an overlapping one with the same label and id."
)
RELATION_METHOD = (
    "Two relations agree if their labels are the same and their ends match leniently. The last column counts only "
    "relations whose two ends both people marked, so that a disagreement on spans is not counted twice."
)
CHOICE_METHOD = (
    "Batches were picked from a larger pool, leaving out near copies of other documents. Those drawn at random stand "
    "for that pool. Those that were chosen are harder, or richer in one label, so frequencies and scores on them "
    "do not."
)
SAMPLE_METHOD = (
    "A reviewer read documents that were drawn at random. An error is an annotation that they added, removed or "
    "changed, so what they overlooked too is not counted. The 95% interval allows for errors coming together in "
    "documents. Corrections that were made to the other documents since the draw are not subtracted."
)


def data_sheet_text(release: Release, *, with_guidelines: bool = False) -> str:
    facts = release.data_sheet
    concepts, relations, categories = map(facts.get, ("concepts", "relations", "categories"))
    has_spans = bool(facts["labels"] or not categories)
    size = [
        ("Documents", facts["documents"]),
        ("Texts that they come from", facts["texts"]),
        ("Words", facts["words"]),
        *([("Spans", facts["spans"])] if has_spans else []),
        *([("Distinct concept ids", concepts["distinct"])] if concepts else []),
        *((f"Spans kept without a concept id: {why}", n) for why, n in facts.get("spans_without_id", {}).items()),
        *([("Relations", relations["count"])] if relations else []),
        *([("Categories", categories["count"])] if categories else []),
        ("Annotators", facts["annotators"]),
        ("Adjudicators", facts["adjudicators"]),
        *([("Of those people, simulated", facts["simulated"])] if facts["simulated"] else []),
        ("Documents left out, as their gold was undecided or out of date", facts["left_out"]),
    ]
    labels = [(row["name"], row["spans"], _f(row["agreement"])) for row in facts["labels"]]
    units = [unit for unit in ("documents", "sentences") if unit in facts["agreement"][0]]
    agreement = [
        (row["work"], *map(row.get, units), _f(row["lenient"]), _f(row["strict"])) for row in facts["agreement"]
    ]
    overall = facts["agreement"][0]["lenient"]
    parts = [
        f"# {_plain(facts['project'])}: gold standard {_plain(release.name)}",
        _plain(release.description),
        f"Frozen on {release.created_at:%Y-%m-%d}. Language: {_plain(facts['language'])}. "
        f"Batches: {', '.join(map(str, facts['batches']))}.",
        "## Size",
        _table(("What", "Count"), size),
        *(["## Labels", _table(("Label", "Spans", "Lenient F"), labels), _definitions(facts)] if has_spans else []),
        *(_concepts(concepts) if concepts else []),
        *(_vocabularies(facts["vocabularies"]) if facts.get("vocabularies") else []),
        *(_relations(relations) if relations else []),
        *(_categories(categories) if categories else []),
        "## Agreement",
        "On spans:" if has_spans and (concepts or relations or categories) else "",
        _table(("Pairs", *map(str.title, units), "Lenient F", "Strict F"), agreement) if has_spans else "",
        f"{AGREEMENT_METHOD} {SPAN_METHOD}" if has_spans else AGREEMENT_METHOD,
        _by_sentence(facts) if has_spans and "sentences" in units else "",
        f"About the intervals: {explained(overall['note'])}."
        if overall["value"] is not None and overall["note"]
        else "",
        "The documents left out were disputed or had changed, so agreement over all the work may be lower."
        if facts["left_out"]
        else "",
        *(_choice(facts["documents_by_choice"]) if facts.get("documents_by_choice") else []),
        "## How it was built",
        _table(("Method", "Documents"), facts["documents_by_method"].items()),
        _table(("Why a span is in", "Spans"), facts["spans_by_reason"].items()) if has_spans else "",
        _table(("Why a relation is in", "Relations"), relations["by_reason"].items()) if relations else "",
        _table(("Why a category is in", "Categories"), categories["by_reason"].items()) if categories else "",
        f"People have corrected the gold of {some(facts['corrected'], 'document')}." if facts.get("corrected") else "",
        *(_errors_left(facts["samples"]) if facts.get("samples") else []),
    ]
    if with_guidelines and facts["guidelines"]:
        parts += ["## Guidelines", facts["guidelines"]]
    return "\n\n".join(filter(None, parts)) + "\n"


def _by_sentence(facts: dict[str, Any]) -> str:
    whole = [layer for layer in ("relations", "categories") if facts.get(layer)]
    left_out = some(facts.get("spans_not_compared", 0), "span")
    remarks = [
        BY_SENTENCE,
        f"The annotators had {left_out} there, which the gold may have." if facts.get("spans_not_compared") else "",
        f"{' and '.join(whole).capitalize()} were compared on whole documents." if whole else "",
    ]
    return " ".join(filter(None, remarks))


def _choice(counts: dict[str, int]) -> list[str]:
    return ["## How the documents were chosen", _table(("Way", "Documents"), counts.items()), CHOICE_METHOD]


def _errors_left(samples: list[dict[str, Any]]) -> list[str]:
    def estimate(stored: dict[str, Any], digits: int) -> str:
        if stored["value"] is None:
            return f"undefined: {stored['note']}"
        return "{value:,.{0}f} ({low:,.{0}f}–{high:,.{0}f})".format(digits, **stored)

    rows = [
        (
            "the gold" if one["of_gold"] else "one annotator's work",
            one["drawn_at"][:10],
            f"{one['documents']:,} of {one['population']:,}",
            one["errors"],
            estimate(one["errors_left"], 0),
            estimate(one["left_per_100"], 1),
        )
        for one in samples
    ]
    header = "Sample of", "Drawn on", "Documents", "Errors found", "Errors left in the others", "Per 100 annotations"
    return ["## Errors that remain", _table(header, rows), SAMPLE_METHOD]


def _concepts(facts: dict[str, Any]) -> list[str]:
    rows = [
        (one.get("name", "All"), one["count"], _f(one["agreement"]), _f(one["agreement_end_to_end"]))
        for one in (*facts["labels"], facts)
    ]
    header = "Label", "Spans with an id", "F where spans agree", "F end to end"
    return ["## Concept ids", _table(header, rows), CONCEPT_METHOD]


def _vocabularies(stored: list[dict[str, str]]) -> list[str]:
    return ["## Vocabularies", *map(_plain, credit_lines([VocabularyFacts(**one) for one in stored]))]


def _relations(facts: dict[str, Any]) -> list[str]:
    def joins(label: dict[str, Any]) -> str:
        head, tail = (" or ".join(label[side]) or "any label" for side in ("heads", "tails"))
        ends = f"from {head} to {tail}" if label["directed"] else f"{head} and {tail}, with no direction"
        return f"concepts: {ends}" if label["between"] == "concepts" else ends

    def figures(own: dict[str, Any]) -> tuple[object, ...]:
        return own["count"], _f(own["agreement"]), _f(own["agreement_on_shared_ends"])

    rows = [*((one["name"], joins(one), *figures(one)) for one in facts["labels"]), ("All", "", *figures(facts))]
    table = _table(("Relation", "Joins", "Count", "Lenient F", "On shared ends"), rows)
    return ["## Relations", table, _definitions(facts), RELATION_METHOD]


def _categories(facts: dict[str, Any]) -> list[str]:
    def described(group: Group) -> str:
        return f"{group.name} ({group.setting})" if group.name else "" if group == Group() else group.setting

    rows = [
        (one["name"], described(Group(**one["group"])), one["count"], _f(one["agreement"])) for one in facts["labels"]
    ]
    kappas = [(one["name"], _f(one["kappa"], "coefficient"), one["method"]) for one in facts["questions"]]
    return [
        "## Categories",
        _table(("Category", "Group", "Count", "F"), [*rows, ("All", "", facts["count"], _f(facts["agreement"]))]),
        _definitions(facts),
        _table(("Group or category", "Kappa", "Method"), kappas),
    ]


def _definitions(facts: dict[str, Any]) -> str:
    defined = (row for row in facts["labels"] if row["definition"])
    return "\n".join(f"- **{_plain(row['name'])}**: {_plain(row['definition'])}" for row in defined)


def _f(stored: dict[str, Any], kind: ColumnKind = "score") -> str:
    f = Estimate(**stored)
    return f"undefined: {f.note}" if f.value is None else with_interval(f, kind)


def _table(header: tuple[str, ...], rows: Iterable[Iterable[object]]) -> str:
    cells = [[f"{cell:,}" if isinstance(cell, int) else _plain(str(cell)) for cell in row] for row in rows]
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *cells))


def _plain(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|#&~]|^[-+]", r"\\\g<0>", " ".join(text.split()))
