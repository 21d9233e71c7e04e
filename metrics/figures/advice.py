"""What a lead should do next. Each check is one function here, and they are listed by urgency."""

from collections.abc import Iterator
from itertools import islice
from statistics import median

from django.urls import reverse
from django.utils.module_loading import import_string

from annotator.models import Assignment, Batch
from annotator.models.questions import Question
from annotator.wording import some
from metrics.figures import suggestions
from metrics.figures.agreement import to_sentences, verdict, with_colleagues
from metrics.figures.anchoring import signs_of_anchoring, with_rushed
from metrics.figures.catalogue import ADVICE_WHEN_DONE
from metrics.figures.columns import DOCUMENTS
from metrics.figures.savings import saved
from metrics.figures.study import CONDITIONS, Study
from metrics.figures.table import Action, Column, Row, Table, figure, written
from metrics.measures import savings
from metrics.measures.counting import ASSISTED
from preannotate.learning.examples import learning_of

Advice = Iterator[tuple[str, Action]]
MOST_OF_A_KIND = 2
ENOUGH_DOCUMENTS = 3  # for a term, so that several people's work on one document is not taken for a habit
RUSHED_SHARE, RUSHED_DOCUMENTS = 0.2, 10
_CURES = {
    "concepts": "The guidelines may need to say which concept to choose.",
    "attributes": "The guidelines may need to say which value to choose.",
}
_ABOUT = {
    "concepts": "the concepts of ",
    "attributes": "the attributes of ",
    "relations": "the relation ",
    "categories": "the category ",
}


def link_to(study: Study, text: str, route: str) -> Action:
    return Action(text, reverse(route, args=[study.project.slug]))


def _paused_learner(study: Study) -> Advice:
    if learning_of(study.project).is_paused:
        text = "Since the upgrade the frozen learner is paused, and new documents get no suggestions."
        yield text, link_to(study, "Choose what to do", "learner")


def _work(study: Study) -> Advice:
    batches = Batch.objects.of(study.project)
    if not batches.exists():
        yield "The project has no documents yet.", link_to(study, "Upload some", "upload")
    elif not any(each.left for each in study.shares) and not study.scope.batch:
        if waiting := batches.exclude(id__in=Assignment.objects.of(study.project).values("batch")).count():
            yield (
                f"Nobody has work left, and you have {some(waiting, 'batch', 'es')} to assign.",
                link_to(study, "Assign", "batches"),
            )
        elif study.final("sheets"):
            for check in ADVICE_WHEN_DONE:
                yield from import_string(check)(study)
    if skipping := [each for each in study.shares if each.skipped]:
        url = reverse("batch", args=[study.project.slug, skipping[0].assignment.batch.number])
        yield f"People skipped {some(sum(each.skipped for each in skipping), 'document')}.", Action("See why", url)


def _weak_labels(study: Study) -> Advice:
    for own in [study] if study.is_of_one_layer else map(study.in_layer, study.layers):
        yield from _weak_labels_of_layer(own)


def _weak_labels_of_layer(study: Study) -> Advice:
    agreement, threshold = study.agreement(verdict(study).condition), study.thresholds.agreement
    scores = [(agreement.micro(label=label), study.label_name(label)) for label in agreement.labels]
    # The top of the interval ranks them, so a label that is surely weak comes before one that is merely rare.
    weak = [
        (f.high, name, f) for f, name in scores if f.high is not None and f.value is not None and f.value < threshold
    ]
    for high, name, f in sorted(weak)[:MOST_OF_A_KIND]:
        cure = _CURES.get(study.layer, "Its definition may need work.")
        sure = cure if high < threshold else "With so few $spans, that may be chance."
        what = _ABOUT.get(study.layer, "") + name
        text = f"Agreement on {what} is {written(f, 'score')}, below the threshold of {100 * threshold:g}."
        yield (
            f"{text} {study.say(sure)}",
            Action("See the disagreements", study.documents_url("disagreements", label=name)),
        )


def _unmeasured_ids(study: Study) -> Advice:
    if "concepts" not in study.layers and study.layer == "spans" and (differing := study.other_ids):
        text = (
            f"People gave the same span different concept ids {some(len(differing), 'time')}. To have ids measured and "
            "adjudicated, let their labels ask for concept ids."
        )
        yield text, Action("See the ids", study.url("figure", "concept-confusion"))


def _odd_one_out(study: Study) -> Advice:
    agreement = max(map(study.agreement, CONDITIONS), key=lambda each: each.documents)
    scores = agreement.f_by_pair
    for person in study.people:
        own, usual = with_colleagues(agreement, person), [f for pair, f in scores.items() if person not in pair]
        if usual and own.high is not None and own.high < median(usual) - 0.05:
            name, theirs = study.names[person], written(median(usual), "score")
            text = f"{name} agrees with colleagues at {written(own, 'score')}; the others agree at {theirs}."
            yield text, Action("See where", study.documents_url("disagreements", annotator=name))


def _rushing(study: Study) -> Advice:
    for (person,), sums in with_rushed(study).sums(("annotator",), "rushed").items():
        if sums["rushed"] >= max(RUSHED_DOCUMENTS, RUSHED_SHARE * sums["rows"]):
            name = study.names[person]
            text = f"{name} finished {sums['rushed']:,} of {sums['rows']:,} documents unchanged, too fast to read them."
            yield text, Action("Check them", study.documents_url("rushed", annotator=name))


def _terms(study: Study) -> Advice:
    if study.layer != "spans":
        return
    for phrase, label, _, shown, kept, *_, action in _worth_acting_on(suggestions.terms.compute(study)):
        text = f"People kept the suggestion “{phrase}” as {label} {kept:,} of {shown:,} times"
        yield f"{text}, so it costs more than it saves.", action
    for phrase, label, documents, *_, action in _worth_acting_on(suggestions.missing_terms.compute(study)):
        yield f"“{phrase}” had to be added as {label} in {documents:,} documents.", action


def _worth_acting_on(table: Table) -> Iterator[tuple]:
    documents = table.columns.index(DOCUMENTS)
    rows = (
        (*row.cells, row.action) for row in table.rows[:50] if row.action and row.cells[documents] >= ENOUGH_DOCUMENTS
    )
    return islice(rows, MOST_OF_A_KIND)


def _anchoring(study: Study) -> Advice:
    if signs := signs_of_anchoring(study):
        yield signs, Action("See the documents", study.documents_url("both-ways"))


def _long_texts(study: Study) -> Advice:
    if by_sentence := to_sentences(study):
        yield "There are too few texts for a verdict on reliability, but their sentences may be enough.", by_sentence


def _design(study: Study) -> Advice:
    if study.scope.batch or not study.sheets:
        return
    assign = link_to(study, "Assign a batch", "batches")
    if not verdict(study).independent and not to_sentences(study):
        yield "For a verdict on reliability, two people or more must share more documents from scratch.", assign
    if study.sheets.where(condition=ASSISTED):
        note = saved(study, "ms").note
        if note in (savings.NO_BASELINE, savings.NOBODY_DID_BOTH):
            yield "Time saved cannot be measured without some work from scratch. Keep a control share.", assign
        elif note in savings.CONFOUNDED.values():
            text = "The time saved may come from practice. Alternate batches with and without suggestions"
            yield f"{text}, or keep a control share.", assign


def _questions(study: Study) -> Advice:
    if waiting := Question.objects.of(study.project).filter(answered_at=None).count():
        yield f"You have {some(waiting, 'question')} to answer.", link_to(study, "Answer", "questions")


CHECKS = (
    _paused_learner,
    _work,
    _questions,
    _weak_labels,
    _unmeasured_ids,
    _odd_one_out,
    _rushing,
    _terms,
    _anchoring,
    _long_texts,
    _design,
)


@figure(
    "advice",
    "What to do next",
    "Forelabel looks for labels that people disagree on, people who stand apart or rush, and terms that are wrong or "
    f"missing in {ENOUGH_DOCUMENTS} documents or more. It also says what a figure still needs.",
    "advice",
    to_do=True,
    layers=None,
)
def advice(study: Study) -> Table:
    columns = [Column("advice", "Advice", "text")]
    if study.pseudonymous:
        return Table(columns, [], "A report with pseudonyms has no advice.")
    rows = [Row([text], action=action) for check in CHECKS for text, action in check(study)]
    return Table(columns, rows, "Nothing needs your attention.")
