"""Agreement on relations, apart from disagreement on the spans that they join."""

from metrics.figures.agreement import NOT_SHARED, pair_name, pair_url
from metrics.figures.columns import CONDITION, LABEL, PAIR
from metrics.figures.setting import once_per_study
from metrics.figures.study import PAIR_CONDITIONS, Study
from metrics.figures.table import Column, LazyRows, Row, Table, figure
from metrics.measures.agreement import Agreement, Pair, on_shared_ends
from metrics.measures.intervals import undefined


@once_per_study
def on_shared(study: Study, condition: str) -> Agreement:
    """Agreement on the relations whose two ends both people marked."""
    rows = on_shared_ends(study.final("shared_ends"), study.scope.match)
    return study.agreement_of(rows.where(condition=condition))


def _ends_row(study: Study, name: str, condition: str, pair: Pair | None, label: str | None, url: str) -> Row:
    whole, shared = study.agreement(condition), on_shared(study, condition)
    scores = [whole.micro(pair, label), shared.micro(pair, label)]
    if scores[1].value is None:
        scores[1] = undefined("no relation has two ends that both marked")
    return Row(
        [name, PAIR_CONDITIONS[condition], whole.annotations(pair, label), *scores], url, total=not (pair or label)
    )


ENDS = [
    Column("relations", "Relations"),
    Column("f", "End to end", "score"),
    Column("shared_ends_f", "Where both marked the two ends", "score"),
]


@figure(
    "shared-ends",
    "Is it the relations, or their spans?",
    "End to end, a relation matches if its label and both of its spans do; the second F leaves out relations on a span "
    "or a concept that only one of the two people marked, so that this disagreement is not counted twice.",
    layers=["relations"],
)
def shared_ends(study: Study) -> Table:
    rows = []
    for condition in study.pair_conditions:
        for label in (None, *sorted(study.agreement(condition).labels, key=study.label_name)):
            query = {"label": study.label_name(label)} if label else {}
            url = study.documents_url("disagreements", condition=condition, **query)
            rows.append(_ends_row(study, query.get("label", "All labels"), condition, None, label, url))
    return Table([LABEL, CONDITION, *ENDS], rows, NOT_SHARED)


@figure(
    "shared-ends-by-pair",
    "Relations and their spans, pair by pair",
    "Each pair's micro F on all their relations, and on those whose two ends both of them marked.",
    layers=["relations"],
)
def shared_ends_by_pair(study: Study) -> Table:
    def row(key: tuple[str, Pair]) -> Row:
        condition, pair = key
        return _ends_row(
            study, pair_name(study, pair), condition, pair, None, pair_url(study, pair, condition=condition)
        )

    keys = [(condition, pair) for condition in study.pair_conditions for pair in study.agreement(condition).pairs]
    return Table([PAIR, CONDITION, *ENDS], LazyRows(keys, row), NOT_SHARED)
