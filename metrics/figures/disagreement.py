"""What people disagree about."""

from collections import Counter, defaultdict

from metrics.figures.agreement import NOT_SHARED
from metrics.figures.columns import CONDITION
from metrics.figures.study import Study
from metrics.figures.table import Column, Row, Table, figure


@figure(
    "divergence-between-annotators",
    "How people differ",
    "Differences in 100 documents of an average pair, as in Névéol et al. (2011); what one person added the other "
    "left out, so those two are equal.",
)
def divergence_types(study: Study) -> Table:
    rows = []
    for condition, title in study.pair_conditions.items():
        compared = study.in_last_round(study.narrowed(study.stored("pairs"), label=False)).where(condition=condition)
        size = compared.group("document", "first", "second").size
        differences = study.final("differences").where(condition=condition)
        # A difference has a row for each of its two spans, and a span that stands alone is half an addition.
        counts = [50 * len(differences.where(kind=kind)) / size for kind in ("category", "span", "alone", "alone")]
        rows.append(Row([title, *counts], study.documents("disagreements", condition=condition)))
    kinds = {"category": "Other label", "span": "Other boundary", "additions": "Added", "removals": "Left out"}
    return Table([CONDITION, *(Column(key, title, "number") for key, title in kinds.items())], rows, NOT_SHARED)


@figure(
    "label-confusion",
    "Labels that get mixed up",
    "How often two people marked exactly the same words with these two different labels.",
)
def label_confusion(study: Study) -> Table:
    confused = study.final("differences").where(kind="category")
    counts: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    phrases: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    confused = confused if study.label else confused.where(side=0)
    for (*labels, condition, phrase), row in confused.sums(("label", "other_label", "condition", "phrase")).items():
        names = tuple(sorted(map(study.label_name, labels)))
        counts[names][condition] += row["rows"]
        phrases[names][phrase] += row["rows"]
    rows = [
        Row(
            [*names, *(counts[names][each] for each in study.pair_conditions), phrases[names].most_common(1)[0][0]],
            study.documents("disagreements", label=names[0], other_label=names[1]),
        )
        for names in sorted(counts, key=lambda names: (-counts[names].total(), names))
    ]
    columns = [
        *(Column("label", "One said", "text"), Column("other_label", "The other said", "text")),
        *(Column(condition, title) for condition, title in study.pair_conditions.items()),
        Column("example", "Most often on", "text"),
    ]
    empty = "Nobody gave the same words another label." if study.pair_conditions else NOT_SHARED
    return Table(columns, rows, empty, ranked=True)
