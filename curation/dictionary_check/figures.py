"""Dictionary precision as figures, from the counts that a worker last stored."""

from collections import defaultdict
from collections.abc import Sequence

import msgspec
from django.urls import reverse

from annotator.models import Batch, Condition, Job
from curation.dictionary_check.checking import StoredTally, follow
from curation.gold.rules.precision import Tally, macro
from curation.models import PrecisionCheck
from metrics.figures.columns import LABEL, PERSON
from metrics.figures.reliability import MACRO, MICRO, TEST_COLUMNS, papers_test
from metrics.figures.setting import once_per_study
from metrics.figures.study import Study
from metrics.figures.table import Column, Row, Table, figure
from metrics.measures.intervals import Estimate, undefined
from metrics.waiting import wait_for

Cells = dict[tuple[int, str], Tally]  # by annotator and label
COLUMNS = [
    *(PERSON, LABEL, Column("spans", "Spans"), Column("before", "Before review", "score")),
    *(Column("after", "After review", "score"), *TEST_COLUMNS),
    *(Column("scratch", "From scratch only", "score"), Column("with_rules", "Counting rules too", "score")),
    Column("errors", "Human errors"),
]
EMPTY = (
    "No span has been checked here yet. That is done under Gold, Dictionary check, and needs finished work with a "
    "label that has a dictionary."
)
CIRCULAR = "Where the same dictionaries made the suggestions, only the work from scratch is an independent check."
SECONDS_FOR_A_WORKER = 3  # to start; the stored figure can be given meanwhile, with its note
BEHIND = "from before the latest changes to the work, the dictionaries or the review"


@once_per_study
def _outstanding(study: Study) -> Job | None:
    """The job that would bring the stored counts up to date, if they are not."""
    job = follow(study.project, at_once=study.patient)
    return None if job and study.patient and wait_for(job, SECONDS_FOR_A_WORKER) else job


@once_per_study
def _cells(study: Study) -> tuple[Cells, Cells]:
    """Of all the work in scope, and of that from scratch."""
    _outstanding(study)
    stored = PrecisionCheck.objects.filter(project=study.project).values_list("tallies", flat=True).first()
    everything: Cells = defaultdict(Tally)
    scratch: Cells = defaultdict(Tally)
    batches = set(Batch.objects.of(study.project).values_list("number", flat=True))
    for row in msgspec.convert(stored or [], list[StoredTally]):
        person, label = row.annotator, study.project.scheme.by_reference[row.label].id
        wanted = ((study.annotator, person), (study.label, label), (study.scope.batch, row.batch))
        in_round = row.round == study.scope.round if study.scope.round else not row.superseded
        if (
            in_round
            and row.batch in batches
            and person in study.people
            and all(chosen in (None, own) for chosen, own in wanted)
        ):
            for cells in (everything, scratch) if row.condition == Condition.SCRATCH else (everything,):
                cells[person, label] += row.tally
    return everything, scratch


def _row(study: Study, person: int | None, what: str) -> Row:
    """`what` is a label's id, MICRO or MACRO."""
    overall = what in (MICRO, MACRO)
    tallies, scratch = (
        [tally for (who, label), tally in cells.items() if person in (None, who) and (overall or label == what)]
        for cells in _cells(study)
    )

    def precision(own: list[Tally], *listed: str) -> Estimate:
        if not own:
            return undefined("no such spans from scratch")
        shares = [(sum(getattr(tally, name) for name in listed), tally.spans) for tally in own]
        value = macro(shares) if what == MACRO else sum(n for n, _ in shares) / sum(n for _, n in shares)
        return Estimate(value, note=BEHIND if _outstanding(study) else "")

    total, after = sum(tallies, Tally()), precision(tallies, "after")
    name = what if overall else study.label_name(what)
    cells = [
        *(study.names[person] if person else "Everyone", name, total.spans, precision(tallies, "before"), after),
        *papers_test(after.value, total.spans, study.thresholds.precision),
        *(precision(scratch, "after"), precision(tallies, "after", "by_rule"), total.errors),
    ]
    misses = reverse("gold-dictionary", args=[study.project.slug], query={} if overall else {"label": name})
    return Row(cells, "" if study.pseudonymous else f"{misses}#misses", total=person is None)


def _table(study: Study, keys: Sequence[tuple[int | None, str]]) -> Table:
    everything, scratch = _cells(study)
    rows = [_row(study, *key) for key in keys] if everything else []
    finding = [CIRCULAR] if everything != scratch else []
    if rows and (job := _outstanding(study)):
        finding.insert(
            0, f"These are {BEHIND}, and {'are being' if job.is_active else 'have not been'} computed again."
        )
    if by_rule := sum(tally.by_rule for tally in everything.values()):
        finding.append(f"Of the spans that no dictionary lists, {by_rule:,} are found by a rule, as doses are.")
    return Table(COLUMNS, rows, EMPTY, " ".join(finding))


@figure(
    "dictionary-precision",
    "Dictionary precision",
    "The share of spans that their label's dictionary lists, by words and ignoring case and accents; "
    "macro averages each person's labels, and the margin and Z test are those of Moreno et al. (2017).",
)
def overall(study: Study) -> Table:
    checked = {person for person, _ in _cells(study)[0]}
    people = [None, *(person for person in study.people if person in checked)]
    return _table(study, [(person, what) for person in people for what in (MICRO, MACRO)])


@figure(
    "dictionary-precision-by-label",
    "Dictionary precision by label",
    "After the review, the dictionaries have the terms that were added and near misses are fixed; the margin and Z "
    "test the figure after the review against the project's threshold.",
)
def by_label(study: Study) -> Table:
    return _table(study, sorted(_cells(study)[0], key=lambda key: (study.label_name(key[1]), study.rank(key[0]))))
