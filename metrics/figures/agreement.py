"""How far people agree. Two who accept the same suggestions agree perfectly, so conditions are never pooled."""

from itertools import combinations_with_replacement, product

from msgspec import Struct

from annotator.charts.kinds import Dots, HeatMap, Series
from annotator.text.layers import VALUE_LAYERS
from annotator.wording import some
from metrics.figures.columns import CONDITION, LABEL, PAIR, PERSON
from metrics.figures.setting import once_per_study
from metrics.figures.study import CONDITIONS, PAIR_CONDITIONS, Study
from metrics.figures.table import Action, Column, LazyRows, Row, Table, layered_figure, with_interval, written
from metrics.measures.agreement import NO_SHARED_DOCUMENTS, Agreement, Pair
from metrics.measures.counting import ASSISTED, MIXED, SCRATCH
from metrics.measures.gain import gain
from metrics.measures.intervals import Estimate, band, undefined
from metrics.measures.matches import MatchCriterion
from metrics.measures.units import spans_in_no_sentence

NOT_SHARED = "No document has been finished by two people yet. Give a batch to two or more, and agreement shows here."
WHEN = {SCRATCH: "from scratch", ASSISTED: "with suggestions", MIXED: "where one had suggestions"}
VALUES = {"concepts": "concept ids", "attributes": "attributes"}
ENOUGH_DOCUMENTS, ENOUGH_SPANS = 10, 100
FAR_BELOW = 0.2  # the width of a band on the scale of `in_words`
F, BAND = Column("f", "Agreement (F)", "score"), Column("band", "In words", "text")


def shared(unit: str) -> Column:
    """The column for the number of documents, or of sentences, that were compared."""
    return Column(f"{unit}s", f"Shared {unit}s")


class ReliabilityVerdict(Struct, frozen=True):
    """Whether the labelling is reliable, with the agreement that this rests on."""

    condition: str  # that it rests on
    independent: bool  # whether that is enough work from scratch
    f: Estimate
    sentence: str


@once_per_study
def verdict(study: Study) -> ReliabilityVerdict:
    """Judges agreement from scratch against the threshold. With too little of that, it reports what there is."""
    if not study.pair_conditions:
        return ReliabilityVerdict(SCRATCH, False, undefined(NO_SHARED_DOCUMENTS), "")
    scratch, threshold = study.agreement(SCRATCH), study.thresholds.agreement
    enough = scratch.units >= ENOUGH_DOCUMENTS and scratch.annotations() >= ENOUGH_SPANS
    condition = SCRATCH if enough else max(study.pair_conditions, key=lambda each: study.agreement(each).units)
    f, bar = study.agreement(condition).micro(), f"{100 * threshold:g}"
    if f.value is None:
        return ReliabilityVerdict(condition, False, f, f"Agreement is undefined: {f.note}.")
    found = f"people agree at {with_interval(f, 'score')} {WHEN[condition]}"
    what = f"The labelling of {study.layer}" if study.layers[1:] or study.other_ids else "The labelling"
    if not enough:
        sentence = (
            f"No verdict yet: it needs {ENOUGH_DOCUMENTS} {study.unit}s and {study.some(ENOUGH_SPANS)} shared from "
            f"scratch, and has {some(scratch.units, study.unit)} and {study.some(scratch.annotations())}. "
            f"So far, {found}."
        )
        sentence += " Suggestions raise agreement by themselves." if condition == ASSISTED else ""
    elif f.low is not None and f.low > threshold:
        sentence = f"{what} is reliable: {found}, clearly above {bar}."
    elif f.high is not None and f.high < threshold:
        sentence = f"{what} is not reliable yet: {found}, clearly below {bar}."
    else:
        sentence = f"Too close to call: {found}, and the threshold is {bar}."
    return ReliabilityVerdict(condition, enough, f, sentence)


def _on_values(study: Study, condition: str) -> dict[str, Estimate]:
    """Agreement on the spans' concept ids and attributes, by what those are called."""
    layers = [layer for layer in VALUE_LAYERS if layer in study.layers and study.layer == "spans"]
    scores = {VALUES[layer]: study.in_layer(layer).agreement(condition).micro(label=study.label) for layer in layers}
    return {name: f for name, f in scores.items() if f.value is not None}


def far_below_spans(study: Study) -> str:
    """A warning where ids or attributes are far below their spans, or miss a threshold that those reach."""
    found, threshold = verdict(study), study.thresholds.agreement
    spans = found.f.value or 0
    low = [
        f"{written(f, 'score')} on {name}"
        for name, f in _on_values(study, found.condition).items()
        if f.value is not None and (spans - f.value >= FAR_BELOW or f.value < threshold <= spans)
    ]
    return f"Only {' and '.join(low)}" if low else ""


def beside_spans(study: Study, condition: str) -> list[str]:
    """What agreement on spans leaves unsaid: how far people agree on those spans' concept ids and attributes."""
    if study.layer != "spans":
        return []
    scores = _on_values(study, condition)
    remarks = [f"agreement on their {name} is {written(f, 'score')}, {in_words(f)}" for name, f in scores.items()]
    if "concepts" not in study.layers and (differing := len(study.other_ids.where(condition=condition))):
        remarks.append(f"their concept ids differ in {differing:,} of {study.pairs(condition).total('exact'):,} cases")
    return remarks


def with_values(study: Study, sentence: str = "") -> str:
    """A finding on the spans, followed by what `beside_spans` has to say."""
    remarks = beside_spans(study, verdict(study).condition)
    return f"{sentence} These figures are of spans only: {'; '.join(remarks)}.".strip() if remarks else sentence


@once_per_study
def gains(study: Study) -> dict[MatchCriterion, Estimate]:
    """How much more people agree with suggestions. Empty unless they share documents in both conditions."""
    return gain(study.final("pairs")) if set(CONDITIONS) <= set(study.pair_conditions) else {}


def in_words(f: Estimate) -> str | None:
    return None if f.value is None else band(f.value)


@layered_figure(
    "agreement-by-condition",
    "Agreement, with and without suggestions",
    "F is the share of two people's $spans that match, from 0 to 100, averaged over all pairs of people. In macro F, a "
    "rare label weighs as much as a common one. A range is a 95% interval.",
)
def by_condition(study: Study) -> Table:
    # First, so that a large team's working memory for it is free again before the conditions' counts are kept.
    gaps = gains(study)
    criteria: dict[MatchCriterion, str] = {
        "lenient": "Overlapping spans (lenient F)",
        "strict": "Identical spans (strict F)",
    }
    if not study.has_overlaps:
        criteria = {"lenient": F.title}
    rows = []
    for condition, title in study.pair_conditions.items():
        chosen = study.agreement(condition)
        scores = [chosen.matching(match).micro() for match in criteria]
        cells = [title, chosen.units, in_words(chosen.micro()), *scores, chosen.macro()]
        rows.append(Row(cells, study.documents_url("disagreements", condition=condition)))
    if gaps:
        rows.append(
            Row(
                ["Gain with suggestions", None, None, *(gaps[match] for match in criteria), None],
                total=True,
                kind="points",
            )
        )
    columns = [
        *(CONDITION, shared(study.unit), BAND),
        *(Column(f"{match}_f", title, "score") for match, title in criteria.items()),
        Column("macro_f", "Mean of the labels (macro F)", "score"),
    ]
    finding = f"{with_values(study, verdict(study).sentence)} {left_out(study)}".strip()
    return Table(columns, rows, NOT_SHARED, finding, onward=to_sentences(study))


def left_out(study: Study) -> str:
    """A sentence on the spans that comparing by sentence passes over, if there are any."""
    if study.unit != "sentence" or study.layer != "spans" or study.label or not study.pair_conditions:
        return ""
    unplaced = spans_in_no_sentence(study.final("sheets"), study.final("pairs"))
    return f"This leaves out {study.some(unplaced)} on headings, page headers and footers." if unplaced else ""


def to_sentences(study: Study) -> Action | None:
    """A few long texts give no verdict as they are, and would as sentences."""
    if verdict(study).independent or study.layer != "spans" or study.unit == "sentence":
        return None
    if SCRATCH in study.pair_conditions and study.agreement(SCRATCH).annotations() >= ENOUGH_SPANS:
        return Action("Compare sentence by sentence", study.url("thresholds"))
    return None


@layered_figure(
    "agreement-by-annotator",
    "Each person, against colleagues and suggestions",
    "Each person's mean agreement (F) with their colleagues, and with the documents' suggestions. From scratch, they "
    "never saw those suggestions.",
)
def by_annotator(study: Study) -> Table:
    rows = []
    suggested = {condition: study.final("suggested").where(condition=condition) for condition in CONDITIONS}
    machine = {condition: study.agreement_of(facts) for condition, facts in suggested.items()}
    working = set(study.final("sheets").distinct("annotator"))
    for person in (person for person in study.people if person in working):
        cells: list[Estimate | None] = []
        for condition in CONDITIONS:
            against = machine[condition].micro((person, 0)) if (person, 0) in machine[condition].pairs else None
            cells += [with_colleagues(study.agreement(condition), person), against]
        rows.append(
            Row([study.names[person], *cells], study.documents_url("disagreements", annotator=study.names[person]))
        )
    columns = [
        Column(f"{condition}_{whom}", f"{title}, against {whom}", "score")
        for condition, title in CONDITIONS.items()
        for whom in ("colleagues", "suggestions")
    ]
    return Table([PERSON, *columns], rows)


def with_colleagues(agreement: Agreement, person: int) -> Estimate:
    """The mean micro F of the pairs that this person is in."""
    return agreement.among([pair for pair in agreement.pairs if person in pair])


def pair_name(study: Study, pair: Pair) -> str:
    return " and ".join(study.names[person] for person in sorted(pair, key=study.rank))


def pair_url(study: Study, pair: Pair, **query: str) -> str:
    return study.documents_url("disagreements", annotator=study.names[pair[0]], other=study.names[pair[1]], **query)


@layered_figure(
    "agreement-by-pair",
    "Who agrees with whom",
    "Each two people's agreement (F), on the documents that both finished.",
)
def by_pair(study: Study) -> Table:
    keys = [(condition, pair) for condition in study.pair_conditions for pair in study.agreement(condition).pairs]

    def row(key: tuple[str, Pair]) -> Row:
        condition, pair = key
        agreement = study.agreement(condition)
        documents = agreement.units_by_pair[pair]
        cells = [pair_name(study, pair), PAIR_CONDITIONS[condition], documents, agreement.micro(pair)]
        return Row([*cells, agreement.macro(pair)], pair_url(study, pair, condition=condition))

    compared = {person for _, pair in keys for person in pair}
    people = [person for person in study.names if person in compared]
    panels = {
        PAIR_CONDITIONS[condition]: [
            (people.index(one), people.index(other), f)
            for (one, other), f in study.agreement(condition).f_by_pair.items()
        ]
        for condition in _charted(study)
    }
    columns = [PAIR, CONDITION, shared(study.unit), F, Column("macro_f", "Macro F", "score")]
    chart = HeatMap([study.names[person] for person in people], panels) if keys else None
    return Table(columns, LazyRows(keys, row), NOT_SHARED, chart=chart)


@layered_figure(
    "agreement-by-label",
    "Agreement by label",
    "Agreement (F) on each label. The line through a dot is its 95% interval.",
)
def by_label(study: Study) -> Table:
    labels = {label for condition in study.pair_conditions for label in study.agreement(condition).labels}
    scores = {
        condition: {label: study.agreement(condition).micro(label=label) for label in labels}
        for condition in study.pair_conditions
    }
    lead = scores.get(verdict(study).condition, {})
    ordered = sorted(labels, key=lambda label: (lead[label].value is None, lead[label].value, study.label_name(label)))
    names = [study.label_name(label) for label in ordered]
    rows = [
        Row([name, *(own[label] for own in scores.values())], study.documents_url("disagreements", label=name))
        for label, name in zip(ordered, names, strict=True)
    ]
    series = [
        Series(PAIR_CONDITIONS[condition], [scores[condition][label] for label in ordered], condition == SCRATCH)
        for condition in _charted(study)
    ]
    threshold = study.thresholds.agreement
    chart = Dots(names, series, f"{study.f_name}, weakest first", threshold, f"Reliable: {100 * threshold:g}")
    columns = [Column(f"{condition}_f", title, "score") for condition, title in study.pair_conditions.items()]
    empty = study.say("Nobody marked a $span in the shared documents.") if scores else NOT_SHARED
    return Table([LABEL, *columns], rows, empty, chart=chart if rows else None)


@layered_figure(
    "agreement-by-group",
    "Within and between groups",
    "The mean agreement (F) of two people from the same group, or from two groups. Set groups on the Team page.",
)
def by_group(study: Study) -> Table:
    rows = []
    groups = sorted({study.groups.get(person, "") for person in study.people} - {""})
    for condition, title in study.pair_conditions.items():
        agreement = study.agreement(condition)
        for one, other in combinations_with_replacement(groups, 2):
            if pairs := [pair for pair in agreement.pairs if set(map(study.groups.get, pair)) == {one, other}]:
                name, group = (f"Within {one}", one) if one == other else (f"Between {one} and {other}", "")
                url = study.documents_url("disagreements", condition=condition, group=group)
                rows.append(Row([name, title, len(pairs), agreement.among(pairs)], url))
    columns = [Column("groups", "Groups", "text"), CONDITION, Column("pairs", "Pairs"), F]
    return Table(columns, rows, NOT_SHARED if groups else "Put people in groups on the Team page to compare them.")


@layered_figure(
    "agreement-by-round", "Round by round", "Agreement (F) on the documents that both people finished in that round."
)
def by_round(study: Study) -> Table:
    pairs, rows = study.narrowed(study.stored("pairs")), []
    rounds = pairs.distinct("round")
    for number, condition in product(rounds, PAIR_CONDITIONS):
        own = pairs.where(round=number, condition=condition)
        if own and number and study.scope.round in (None, number):
            agreement = study.agreement_of(own) if len(rounds) > 1 else study.agreement(condition)
            cells = [f"Round {number}", PAIR_CONDITIONS[condition], agreement.units, agreement.micro()]
            rows.append(Row(cells, study.documents_url("disagreements", round=number, condition=condition)))
    return Table([Column("round", "Round", "text"), CONDITION, shared(study.unit), F], rows, NOT_SHARED)


def _charted(study: Study) -> list[str]:
    return [condition for condition in study.pair_conditions if condition != MIXED] or list(study.pair_conditions)
