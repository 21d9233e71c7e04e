"""Agreement on concept ids together with their spans, and the ids that people mix up."""

from collections import Counter, defaultdict
from itertools import islice

from annotator.concept_names import described, names_of_each
from metrics.figures.agreement import NOT_SHARED, pair_name, pair_url
from metrics.figures.columns import BATCH, CONDITION, LABEL, PAIR
from metrics.figures.phrases import key_of
from metrics.figures.setting import once_per_study
from metrics.figures.study import PAIR_CONDITIONS, Study
from metrics.figures.table import Cell, Column, LazyRows, Row, Table, figure, quoting
from metrics.measures.agreement import Agreement, Pair
from metrics.measures.facts import Facts

MOST_EXAMPLES = 3
SCORES = [
    Column("concepts", "Concept ids"),
    Column("f", "Where spans agree", "score"),
    Column("end_to_end_f", "End to end", "score"),
    Column("strict_end_to_end_f", "End to end, exact spans", "score"),
]
METHOD = (
    "Where spans agree, ids are compared on the spans that both people have exactly; end to end, every span with an id "
    "counts, and matches only if the other person has an overlapping span with that label and id."
)
Confusion = tuple[str, str, str]  # a label and two concepts


@once_per_study
def end_to_end(study: Study, condition: str) -> Agreement:
    return study.agreement_of(study.final("end_to_end").where(condition=condition))


def _scores(shared: Agreement, whole: Agreement, pair: Pair | None = None, label: str | None = None) -> list[Cell]:
    criteria = (whole.matching("lenient"), whole.matching("strict"))
    return [whole.annotations(pair, label), *(each.micro(pair, label) for each in (shared, *criteria))]


@figure("concepts-end-to-end", "Is it the ids, or their spans?", METHOD, layers=["concepts"])
def by_label(study: Study) -> Table:
    rows = []
    for condition, title in study.pair_conditions.items():
        shared, whole = study.agreement(condition), end_to_end(study, condition)
        for label in (None, *sorted(whole.labels, key=study.label_name)):
            query = {"label": study.label_name(label)} if label else {}
            cells = [query.get("label", "All labels"), title, *_scores(shared, whole, None, label)]
            rows.append(Row(cells, study.documents_url("disagreements", condition=condition, **query), total=not label))
    return Table([LABEL, CONDITION, *SCORES], rows, NOT_SHARED)


@figure("concepts-by-pair", "Ids and their spans, pair by pair", METHOD, layers=["concepts"])
def by_pair(study: Study) -> Table:
    def row(key: tuple[str, Pair]) -> Row:
        condition, pair = key
        scores = _scores(study.agreement(condition), end_to_end(study, condition), pair)
        cells = [pair_name(study, pair), PAIR_CONDITIONS[condition], *scores]
        return Row(cells, pair_url(study, pair, condition=condition))

    keys = [(condition, pair) for condition in study.pair_conditions for pair in end_to_end(study, condition).pairs]
    return Table([PAIR, CONDITION, *SCORES], LazyRows(keys, row), NOT_SHARED)


@figure("concepts-by-batch", "Ids and their spans, batch by batch", METHOD, layers=["concepts"])
def by_batch(study: Study) -> Table:
    def row(key: tuple[int, str]) -> Row:
        batch, condition = key
        shared, whole = (
            study.agreement_of(study.final(name).where(batch=batch, condition=condition), by_label=False)
            for name in ("pairs", "end_to_end")
        )
        url = study.documents_url("disagreements", batch=batch, condition=condition)
        return Row([batch, PAIR_CONDITIONS[condition], *_scores(shared, whole)], url)

    keys = list(study.final("end_to_end").sums(("batch", "condition")))
    return Table([BATCH, CONDITION, *SCORES], LazyRows(keys, row), NOT_SHARED)


def _counted(rows: Facts, column: str) -> dict[Confusion, Counter[str]]:
    found: dict[Confusion, Counter[str]] = defaultdict(Counter)
    for (label, one, other, value), sums in rows.sums(("label", "concept", "other_concept", column)).items():
        found[label, one, other][value] = sums["rows"]
    return found


@figure(
    "concept-confusion",
    "Concept ids that get mixed up",
    "How often two people gave these two ids to a span that both have exactly.",
    layers=("spans", "concepts"),
    same_in_each=True,
)
def confusion(study: Study) -> Table:
    confused = study.quotable(study.other_ids)  # an id tells of its document as much as a phrase does
    counts, phrases = _counted(confused, "condition"), _counted(confused, "phrase")
    names = names_of_each(study.project, {0: [concept for _, *both in counts for concept in both]})[0]

    def row(key: Confusion) -> Row:
        label, one, other = key
        spellings: dict[str, str] = {}
        for phrase, _ in phrases[key].most_common():
            spellings.setdefault(key_of(phrase), phrase)
        examples = "; ".join(islice(spellings.values(), MOST_EXAMPLES))
        cells = [described(one, names), described(other, names) if other else "no id", study.label_name(label)]
        url = study.documents_url("concepts", label=study.label_name(label), concept=one, other_concept=other)
        return Row([*cells, *(counts[key][each] for each in study.pair_conditions), examples], url)

    columns = [
        *(Column("concept", "One said", "text"), Column("other_concept", "The other said", "text"), LABEL),
        *(Column(condition, title) for condition, title in study.pair_conditions.items()),
        Column("examples", "Most often on", "text"),
    ]
    rows = LazyRows(sorted(counts, key=lambda key: (-counts[key].total(), key)), row)
    empty = "Nobody gave the same span another concept id." if study.pair_conditions else NOT_SHARED
    quiet = "concepts" not in study.layers and not study.other_ids
    return quoting(columns, rows, empty, study.withheld(study.other_ids), quiet=quiet)
