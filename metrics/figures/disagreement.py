"""What people disagree about."""

from collections import Counter, defaultdict

from metrics.figures.agreement import NOT_SHARED
from metrics.figures.columns import CONDITION
from metrics.figures.study import Study
from metrics.figures.table import Column, LazyRows, Row, Table, figure
from metrics.measures.facts import Facts

STORED_AS = {"additions": "alone", "removals": "alone"}
SAME = {"spans": "the same words", "relations": "the same two ends", "categories": "a one-of group"}


@figure(
    "divergence-between-annotators",
    "How people differ",
    "How often two people differ in 100 documents, on average, as in Névéol et al. (2011). What one person added, the "
    "other left out, so those two columns are equal.",
    layers=("spans", "relations", "categories"),
)
def divergence_types(study: Study) -> Table:
    kinds = {"category": "Other label", "span": "Other boundary", "additions": "Added", "removals": "Left out"}
    if not study.has_overlaps:
        del kinds["span"]
    rows = []
    for condition, title in study.pair_conditions.items():
        compared = study.in_last_round(study.narrowed(study.stored("pairs"), label=False)).where(condition=condition)
        size = compared.group("document", "first", "second").size
        differences = study.final("differences").where(condition=condition)
        # A difference has a row for each of its two spans, and a span that stands alone is half an addition.
        counts = [50 * len(differences.where(kind=STORED_AS.get(kind, kind))) / size for kind in kinds]
        rows.append(Row([title, *counts], study.documents_url("disagreements", condition=condition)))
    return Table([CONDITION, *(Column(key, title, "number") for key, title in kinds.items())], rows, NOT_SHARED)


@figure(
    "label-confusion",
    "Labels that get mixed up",
    "How often one person chose the first of these labels where the other chose the second.",
    layers=("spans", "relations", "categories"),
)
def label_confusion(study: Study) -> Table:
    confused = study.final("differences").where(kind="category")
    confused = confused if study.label else confused.where(side=0)

    def by_labels(facts: Facts, column: str) -> dict[tuple[str, ...], Counter[str]]:
        found: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
        for (*labels, _, value), row in facts.sums(("label", "other_label", "condition", column)).items():
            found[tuple(sorted(map(study.label_name, labels)))][value] += row["rows"]
        return found

    counts, phrases = by_labels(confused, "condition"), by_labels(study.quotable(confused), "phrase")

    def row(names: tuple[str, ...]) -> Row:
        example = max(phrases[names], key=phrases[names].__getitem__, default=None) or None
        url = study.documents_url("disagreements", label=names[0], other_label=names[1])
        return Row([*names, *(counts[names][each] for each in study.pair_conditions), example], url)

    rows = LazyRows(sorted(counts, key=lambda names: (-counts[names].total(), names)), row)
    columns = [
        *(Column("label", "One said", "text"), Column("other_label", "The other said", "text")),
        *(Column(condition, title) for condition, title in study.pair_conditions.items()),
        Column("example", "Most often on", "text"),
    ]
    empty = f"Nobody gave {SAME[study.layer]} another label." if study.pair_conditions else NOT_SHARED
    return Table(columns, rows, empty, study.withheld(confused), ranked=True)
