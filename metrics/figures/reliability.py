"""Agreement as the two studies and other tools report it."""

from functools import cache

from django.utils.text import capfirst

from metrics.figures.agreement import BAND, NOT_SHARED, in_words, pair_name, pair_url, with_values
from metrics.figures.columns import CONDITION, LABEL, PAIR
from metrics.figures.study import CONDITIONS, PAIR_CONDITIONS, Study
from metrics.figures.table import Cell, Column, LazyRows, Row, Table, figure, layered_figure, share
from metrics.measures import alpha, kappa, knowtator
from metrics.measures.agreement import Agreement, Pair
from metrics.measures.counting import ORDINARY
from metrics.measures.facts import Facts
from metrics.measures.intervals import Estimate, proportion_test, undefined
from metrics.measures.matches import PARTIAL_CREDIT

MICRO, MACRO = "All, micro", "All, macro"
MOST_PAIRS = 1000  # some 45 people; past that, a row for each pair and label would make tens of thousands
TEST_COLUMNS = [
    Column("margin", "Margin", "score"),
    Column("z", "Z", "coefficient"),
    Column("passed", "Passes", "text"),
]


def papers_test(value: float | None, n: int, threshold: float) -> list[Cell]:
    """The cells of TEST_COLUMNS: the margin and Z test of Moreno et al. (2017), for a score over `n` spans."""
    if value is None:
        return [None] * len(TEST_COLUMNS)
    test = proportion_test(value, n, threshold)
    if test.z is None:
        return [test.margin, undefined("Z needs a score above 0 and below 100"), None]
    return [test.margin, test.z, "yes" if test.passed else "no"]


@layered_figure(
    "reliability",
    "Reliability by label and pair",
    "F as in Moreno et al. (2017), with their margin and their Z test against the threshold, which take $spans to be "
    "independent. The last column averages the F of each document or sentence in which either person used the label.",
)
def reliability(study: Study) -> Table:
    criteria = [match for match in PARTIAL_CREDIT if match != study.scope.match and study.has_overlaps]

    @cache
    def variants(condition: str) -> list[Agreement]:
        averaged = study.agreement_of(study.pairs(condition), per_document=True, intervals=False)
        return [*(study.agreement(condition).matching(other, intervals=False) for other in criteria), averaged]

    def row(key: tuple[str, Pair | None, str]) -> Row:
        condition, pair, what = key
        label = None if what in (MICRO, MACRO) else what

        def score(agreement: Agreement) -> Estimate:
            return agreement.macro(pair) if what == MACRO else agreement.micro(pair, label)

        f, n = score(study.agreement(condition)), study.agreement(condition).annotations(pair, label)
        *others, by_document = (score(each).value for each in variants(condition))
        name, query = (study.label_name(label), {"label": study.label_name(label)}) if label else (what, {})
        cells = [
            *(name, pair_name(study, pair) if pair else "All pairs", PAIR_CONDITIONS[condition], n, f, in_words(f)),
            *papers_test(f.value, n, study.thresholds.agreement),
            *others,
            None if what == MICRO else by_document,
        ]
        query["condition"] = condition
        url = pair_url(study, pair, **query) if pair else study.documents_url("disagreements", **query)
        return Row(cells, url, total=label is None)

    most = max((len(study.agreement(condition).pairs) for condition in study.pair_conditions), default=0)
    parts: list[tuple[str, Pair | None]] = [(condition, None) for condition in study.pair_conditions]
    for condition in study.pair_conditions:
        if len(pairs := study.agreement(condition).pairs) > 1 and most <= MOST_PAIRS:
            parts += [(condition, pair) for pair in pairs]
    keys = [
        (condition, pair, what)
        for condition, pair in parts
        for what in (MICRO, MACRO, *sorted(study.agreement(condition).labels, key=study.label_name))
    ]
    columns = [
        *(LABEL, PAIR, CONDITION, Column("annotations", study.say("$Spans"))),
        *(Column("f", capfirst(study.f_name), "score"), BAND, *TEST_COLUMNS),
        *(Column(f"{m}_f", f"{m.capitalize()} F", "score") for m in criteria),
        Column("document_mean_f", f"By {study.unit}", "score"),
    ]
    finding = f"With {most:,} pairs, these are their means; the figures for one person or group have each pair's rows."
    return Table(columns, LazyRows(keys, row), NOT_SHARED, with_values(study, finding if most > MOST_PAIRS else ""))


@figure(
    "knowtator",
    "As Knowtator counts it",
    "Matched annotations over all annotations; pairwise pools the pairs, and all-way needs everyone who finished the "
    "document in that condition to have the span.",
)
def as_knowtator(study: Study) -> Table:
    rows = []
    for condition, title in study.pair_conditions.items():
        differences = study.final("differences").where(condition=condition)
        for name, found in (
            ("Pairwise", knowtator.pairwise(study.pairs(condition), differences)),
            ("All-way", knowtator.all_way(study.agreement(condition).annotations(), differences)),
        ):
            scores = [share(matched, found.annotations) for matched in (found.strict, found.lenient, found.offsets)]
            url = study.documents_url("disagreements", condition=condition)
            rows.append(Row([title, name, found.annotations, *scores], url))
    columns = [
        *(CONDITION, Column("compared", "Compared", "text"), Column("annotations", "Annotations")),
        Column("strict", "Strict", "score"),
        Column("lenient", "Lenient", "score"),
        Column("offsets", "Offsets only", "score"),
    ]
    return Table(columns, rows, NOT_SHARED)


@figure(
    "alpha",
    "Unitizing alpha",
    "Krippendorff's alpha (2004) over the characters of the shared documents, where 1 is full agreement and 0 is "
    "chance; one person's overlapping spans of a label are merged, and a fragmented span counts from start to end.",
)
def unitizing_alpha(study: Study) -> Table:
    # With one person in scope, their colleagues on the same documents are the other raters.
    sheets, spans = (
        study.in_last_round(study.narrowed(study.stored(name), annotator=False)) for name in ("sheets", "spans")
    )
    sheets = sheets.where(sheets.has("document", *study.final("sheets").distinct("document")), purpose=ORDINARY)
    spans = spans.where(~spans.has("outcome", "removals"))
    found = {
        condition: alpha.by_label(sheets.where(condition=condition), spans.where(condition=condition))
        for condition in CONDITIONS
        if condition in study.pair_conditions
    }

    def row(label: str | None) -> Row:
        nothing = alpha.Disagreement()
        own = [each.get(label, nothing) if label else sum(each.values(), nothing) for each in found.values()]
        values = [undefined("no spans") if each.alpha is None else each.alpha for each in own]
        name = study.label_name(label) if label else ""
        url = study.documents_url("disagreements", **({"label": name} if name else {}))
        return Row([name or "All labels", *values, sum(each.merged for each in own)], url, total=not label)

    labels = sorted({label for each in found.values() for label in each}, key=study.label_name)
    columns = [Column(f"{condition}_alpha", CONDITIONS[condition], "coefficient") for condition in found]
    rows = [row(label) for label in (None, *labels)] if found else []
    return Table([LABEL, *columns, Column("merged", "Spans merged")], rows, NOT_SHARED)


def attribute_values(study: Study) -> Facts:
    """The table `attributes` in scope. It is among the spans' tables, whichever layer is chosen."""
    return study.in_last_round(study.narrowed(study.of_spans("attributes")))


@figure(
    "kappa",
    "Agreement on attributes",
    "Cohen's kappa, averaged over the pairs, on spans that both people have exactly and where both filled in the "
    "attribute; 1 is full agreement and 0 is chance.",
    layers=("spans", "attributes"),
)
def attribute_kappa(study: Study) -> Table:
    rows = []
    for condition, title in study.pair_conditions.items():
        for (label, name), found in kappa.by_attribute(attribute_values(study).where(condition=condition)).items():
            cells = [found.compared, share(found.agreed, found.compared), found.kappa, found.blank]
            url = study.documents_url("attributes", condition=condition, label=study.label_name(label))
            rows.append(Row([study.label_name(label), name, title, *cells], url))
    columns = [
        *(LABEL, Column("attribute", "Attribute", "text"), CONDITION, Column("compared", "Compared")),
        Column("agreed", "Same value", "percent"),
        Column("kappa", "Kappa", "coefficient"),
        Column("blank", "Left blank by one"),
    ]
    return Table(columns, rows, "No span that two people share has an attribute.")
