"""How annotators and trainees compare with the gold."""

from collections import Counter, defaultdict

from django.db.models import Exists, OuterRef, QuerySet

from annotator.charts.kinds import Dots, Series
from annotator.db.paging import in_pages
from annotator.models import Assignment, Batch, Gold, Purpose, State, StoredDocument, Worksheet
from annotator.models.gold import GoldQuerySet
from annotator.queries.windows import rows_in
from annotator.text.annotations import Annotations
from annotator.text.layer_pairing import pair_versions
from annotator.text.layers import Layer, items, labels_in
from metrics.figures.columns import DOCUMENTS, LABEL, PERSON
from metrics.figures.setting import once_per_study
from metrics.figures.study import CONDITIONS, Study
from metrics.figures.table import Cell, Column, LazyRows, Row, Table, figure, layered_figure, share
from metrics.measures.agreement import Agreement
from metrics.measures.intervals import Estimate
from metrics.measures.matches import Matches, count_pairing

NOTHING_TO_SCORE = "No document that two or more people labelled has settled gold yet."
NO_GOLD = "There is no settled gold yet."
NO_TRAINING = "There is no training to score. Under Batches, assign a batch that has gold as training."
TRAINED_WITHOUT_GOLD = "People have trained, but their documents have no settled gold now. The scores return with it."
EVERYONE = "Mean over people"


@once_per_study
def _agreement(study: Study, condition: str) -> Agreement:
    facts = study.final("gold")
    return study.agreement_of(facts.where(condition=condition) if condition else facts)


def _scores(study: Study, person: int | None, label: str | None = None) -> list[Estimate | None]:
    """Over all their work, then in each condition that they worked in."""
    pair = (person, 0) if person else None
    agreements = [_agreement(study, condition) for condition in ("", *CONDITIONS)]
    return [one.micro(pair, label) if (pair in one.pairs if pair else one.pairs) else None for one in agreements]


SCORES = [Column("f", "F", "score"), *(Column(f"{key}_f", title, "score") for key, title in CONDITIONS.items())]
ON_IDS = Column("concepts_f", "On concept ids", "score")


def _with_ids(study: Study) -> bool:
    """Whether a score on spans needs that on their concept ids beside it."""
    return study.layer == "spans" and "concepts" in study.layers


def _people(study: Study) -> list[int]:
    scored = set(study.final("gold").distinct("first"))
    return [person for person in study.people if person in scored]


def gold_in_scope(study: Study) -> GoldQuerySet:
    return Gold.objects.filter(document__batch__in=_batches_in_scope(study))


def _batches_in_scope(study: Study) -> QuerySet[Batch]:
    batches = Batch.objects.of(study.project)
    return batches.filter(number=study.scope.batch) if study.scope.batch else batches


def _finished(study: Study, purpose: Purpose) -> QuerySet[Worksheet]:
    """Found through their assignments, or the database would go through all the labelling."""
    shares = Assignment.objects.of(study.project).filter(purpose=purpose)
    shares = shares.filter(batch__number=study.scope.batch) if study.scope.batch else shares
    return Worksheet.objects.filter(assignment__in=shares, state=State.FINISHED)


@layered_figure(
    "against-gold",
    "Each person against the gold",
    "Agreement (F) with the gold, on documents that two or more people labelled or whose gold was imported. Gold that "
    "was made from these people's $spans favours them, and most of all those who also adjudicated.",
)
def against_gold(study: Study) -> Table:
    facts, people = study.final("gold"), _people(study)
    adjudicators = set(_finished(study, Purpose.ADJUDICATION).values_list("user", flat=True).distinct())
    documents = Counter(facts.keys(facts.group("first", "document"), "first"))

    def scores(person: int | None) -> list[Estimate | None]:
        on_ids = _scores(study.in_layer("concepts"), person, study.label)[:1] if _with_ids(study) else []
        return [*_scores(study, person), *on_ids]

    rows = [
        Row(
            [
                study.names[person],
                documents[person],
                *scores(person),
                "yes" if person in adjudicators else "no",
            ],
            study.documents_url("gold", annotator=study.names[person]),
        )
        for person in people
    ]
    if len(people) > 1:
        overall = [EVERYONE, _agreement(study, "").documents, *scores(None), None]
        rows.append(Row(overall, study.documents_url("gold"), total=True))
    waiting = gold_in_scope(study).count() - len(_in_the_gold(study)[1]) if rows else 0
    finding = (
        f"Documents whose gold is undecided or out of date are not counted ({waiting:,}), so these may be too high."
    )
    columns = [
        PERSON,
        DOCUMENTS,
        *SCORES,
        *[ON_IDS] * _with_ids(study),
        Column("adjudicated", "Also adjudicated", "text"),
    ]
    return Table(columns, rows, NOTHING_TO_SCORE, finding if waiting else "")


@layered_figure(
    "against-gold-by-label",
    "Against the gold, by label",
    "The same F for each label. Missed $spans are in the gold only, and extra ones in the person's work only.",
)
def against_gold_by_label(study: Study) -> Table:
    people, labels = _people(study), sorted(_agreement(study, "").labels, key=study.label_name)
    sums = study.final("gold").sums(("first", "label"), "only_first", "only_second") if people else {}

    def row(key: tuple[int | None, str]) -> Row:
        person, label = key
        own = [sums[who, label] for who in ([person] if person else people) if (who, label) in sums]
        counts = [sum(each[side] for each in own) for side in ("only_second", "only_first")]
        name, whose = study.label_name(label), {"annotator": study.names[person]} if person else {}
        cells = [name, study.names[person] if person else EVERYONE, *_scores(study, person, label), *counts]
        return Row(cells, study.documents_url("gold", label=name, **whose), total=not person)

    keys = [(person, label) for person in (None, *people) for label in labels if not person or (person, label) in sums]
    means = [_scores(study, None, label)[1:] for label in labels]
    series = [
        Series(title, [own[place] for own in means], hollow=not place)
        for place, title in enumerate(CONDITIONS.values())
        if any(own[place] for own in means)
    ]
    chart = Dots([study.label_name(label) for label in labels], series, "F against the gold") if labels else None
    columns = [LABEL, PERSON, *SCORES, Column("missed", "Missed"), Column("extra", "Extra")]
    return Table(columns, LazyRows(keys, row), NOTHING_TO_SCORE, chart=chart)


@once_per_study
def _in_the_gold(study: Study) -> tuple[Counter[str], dict[int, int]]:
    """How many items the settled gold has of each label, and in each of its documents."""
    scheme, by_label, by_document = study.project.scheme, Counter[str](), {}
    for pk, stored in rows_in(_batches_in_scope(study), Gold.objects.settled(), "annotations"):
        labels = [one.label for one in items(scheme.resolved(stored), study.layer, scheme)]
        by_label.update(labels)
        by_document[pk] = labels.count(study.label) if study.label else len(labels)
    return by_label, by_document


@layered_figure(
    "gold-counts",
    "$Spans in the gold, and of each person",
    "Counted on all documents with settled gold, even if only one person labelled them. A person's column is of those "
    "that they finished.",
)
def label_counts(study: Study) -> Table:
    scheme, (gold, documents) = study.project.scheme, _in_the_gold(study)
    if not documents:
        return Table([LABEL, Column("gold", "Gold")], [], NO_GOLD)
    spans, sheets = (facts.where(facts.has("document", *documents)) for facts in map(study.final, ("spans", "sheets")))
    own = {key: sums["rows"] for key, sums in spans.sums(("label", "annotator")).items()}
    finished = {person: sums["rows"] for (person,), sums in sheets.sums(("annotator",)).items()}
    people = [person for person in study.people if person in finished]
    labels = [label.id for label in labels_in(scheme, study.layer) if study.label in (None, label.id)]
    counts = {label: [gold[label], *(own.get((label, person), 0) for person in people)] for label in labels}
    rows = [
        Row([study.label_name(label), *counts[label]], study.documents_url("spans", label=study.label_name(label)))
        for label in sorted(labels, key=lambda label: -gold[label])
    ]
    rows.append(Row(["All labels", *map(sum, zip(*counts.values(), strict=True))], total=True))
    rows.append(Row(["Documents", len(documents), *(finished[person] for person in people)]))
    columns = [Column(f"by {study.names[person]}", study.names[person]) for person in people]
    return Table([LABEL, Column("gold", "Gold"), *columns], rows)


@figure(
    "gold-by-text",
    "The gold, text by text",
    "Each long text's sentences that annotators finished and that have settled gold. Words are counted between spaces.",
)
def by_text(study: Study) -> Table:
    columns = [
        *(Column("text", "Text", "text"), Column("sentences", "Sentences"), Column("words", "Words")),
        *(Column("words_per_sentence", "Words per sentence", "number"), Column("spans", "Spans in the gold")),
    ]
    sheets = study.final("sheets")
    if study.unit == "document" and not (sheets := sheets.where(~sheets.has("source", ""))):
        return Table(columns, [], "This needs texts that were split into sentences, or are compared so.", quiet=True)
    _, in_gold = _in_the_gold(study)
    sizes = sheets.one_of_each("document").sums(("document", "source"), "sentences", "sentence_words")
    whole = StoredDocument.objects.of(study.project).filter(source="")
    names = dict(whole.values_list("id", "name")) if study.unit == "sentence" else {}
    texts: dict[str, Counter[str]] = defaultdict(Counter)
    for (pk, source), size in sizes.items():
        if pk in in_gold:
            for name in ("", source or names[pk]):
                texts[name].update(size, spans=in_gold[pk])

    def row(name: str) -> Row:
        sentences, words, spans = (texts[name][key] for key in ("sentences", "sentence_words", "spans"))
        return Row([name or "All", sentences, words, share(words, sentences), spans], total=not name)

    return Table(columns, LazyRows(sorted(texts), row), NO_GOLD)


@layered_figure(
    "training",
    "Training",
    "Each trainee's micro F against the gold, as they answered before they saw it; the halves are of their finished "
    "documents, in the order of finishing.",
)
def training(study: Study) -> Table:
    scheme, people = study.project.scheme, [study.annotator] if study.annotator else study.people
    finished = _finished(study, Purpose.TRAINING).filter(user__in=people)
    has_gold = Exists(Gold.objects.settled().filter(pk=OuterRef("document")))
    done = finished.filter(has_gold)
    answers, on_ids = defaultdict(list), defaultdict(list)

    def matches(layer: Layer, gold: Annotations, answer: Annotations) -> dict[str, Matches]:
        by_label = count_pairing(pair_versions(layer, scheme.resolved(gold), scheme.resolved(answer), scheme))
        return {label: own for label, own in by_label.items() if study.label in (None, label)}

    for page in in_pages(done, "user", "batch__number", "finished_at", "document__gold__annotations", "annotations"):
        for pk, person, batch, at, gold, answer in page:
            answers[person, batch].append((at, pk, matches(study.layer, gold, answer)))
            if _with_ids(study):
                on_ids[person, batch].append(matches("concepts", gold, answer))

    def f(documents: list[dict[str, Matches]]) -> Estimate:
        total = sum((own for document in documents for own in document.values()), Matches())
        return share(2 * total.matched(study.scope.match), total.first + total.second, study.say("no $spans"))

    rows = []
    for (person, batch), own in sorted(answers.items(), key=lambda item: (study.rank(item[0][0]), item[0][1])):
        documents = [found for *_, found in sorted(own, key=lambda answer: answer[:2])]
        faults: Counter[str] = Counter()
        for document in documents:
            faults.update({label: each.only_first + each.only_second for label, each in document.items()})
        hardest = ", ".join(f"{study.label_name(label)} ({n})" for label, n in (+faults).most_common(2))
        half = len(documents) // 2
        cells: list[Cell] = [
            study.names[person],
            batch,
            len(documents),
            *map(f, (documents, documents[:half], documents[half:])),
            *([f(on_ids[person, batch])] if _with_ids(study) else []),
        ]
        rows.append(Row([*cells, hardest or None]))
    columns = [
        *(PERSON, Column("batch", "Batch"), DOCUMENTS, Column("f", "F", "score")),
        *(Column("first_half_f", "First half", "score"), Column("second_half_f", "Second half", "score")),
        *[ON_IDS] * _with_ids(study),
        Column("most_faults", "Most missed or extra", "text"),
    ]
    if not (unscored := finished.exclude(has_gold).count()):
        return Table(columns, rows, NO_TRAINING)
    finding = f"Answers on documents that no longer have settled gold are not counted ({unscored:,})."
    return Table(columns, rows, TRAINED_WITHOUT_GOLD, finding if rows else "")
