"""Whether suggestions lead people astray."""

from metrics.figures.columns import DOCUMENTS, PERSON
from metrics.figures.setting import once_per_study
from metrics.figures.study import Study
from metrics.figures.table import Column, ColumnKind, Row, Table, figure, layered_figure, share, written
from metrics.figures.timing import NO_TIME
from metrics.measures import anchoring as measures
from metrics.measures.bootstrap import ENOUGH_TEXTS
from metrics.measures.counting import ASSISTED, ORDINARY, SCRATCH
from metrics.measures.facts import Facts
from metrics.measures.intervals import THESE_PEOPLE


@once_per_study
def measured(study: Study) -> measures.Anchoring:
    """Anchoring in the study's scope. One person's assisted work stands against colleagues' work from scratch."""
    suggested = study.narrowed(study.stored("suggested"), label=False, annotator=False)
    suggested = suggested.where(round=study.scope.round or 1)
    if study.annotator:
        suggested = suggested.where(suggested.has("first", study.annotator) | suggested.has("condition", SCRATCH))
    return measures.anchoring(suggested, study.label)


def _one_against_another(found: measures.Anchoring) -> bool:
    return found.unsuggested.difference.note == THESE_PEOPLE


def signs_of_anchoring(study: Study) -> str:
    """A sentence on each clear sign, or nothing if there is none or too little work to tell."""
    if measured(study).documents < ENOUGH_TEXTS or _one_against_another(measured(study)):
        return ""
    accepted, found = measured(study).suggested, measured(study).unsuggested
    signs = []
    if (accepted.difference.low or 0) > 0:
        shares = (written(each, "percent") for each in (accepted.assisted, accepted.scratch))
        signs.append("People keep {} of the suggestions, where those who never saw them mark {}.".format(*shares))
    if (found.difference.high or 0) < 0:
        counts = (written(each, "coefficient") for each in (found.assisted, found.scratch))
        signs.append(
            study.say("With suggestions, people add {} other $spans per document; from scratch, {}.").format(*counts)
        )
    return " ".join(signs)


@layered_figure(
    "anchoring",
    "Do people accept what they would not have marked?",
    "On documents that some saw with suggestions and others from scratch, each document weighs the same in both "
    "groups; the gold alone can tell whether a difference is for the better.",
)
def anchoring(study: Study) -> Table:
    found, url = measured(study), study.documents_url("both-ways")

    def row(title: str, each: measures.Contrast, kind: ColumnKind) -> Row:
        return Row([title, found.documents, each.assisted, each.scratch, each.difference], url, kind=kind)

    rows = [
        row(study.say("Suggested $spans that a person ends with, in 100"), found.suggested, "score"),
        row(study.say("$Spans that were not suggested, per document"), found.unsuggested, "coefficient"),
    ]
    columns = [
        *(Column("measure", "Measure", "text"), DOCUMENTS, Column("assisted", "Assisted", "number")),
        *(Column("scratch", "From scratch", "number"), Column("difference", "Difference", "number")),
    ]
    if not found.documents:
        return Table(columns, [], "No document was seen both ways yet. A shared batch with a control share gives some.")
    if _one_against_another(found):
        return Table(columns, rows, finding="With one person in a condition, a difference may be that person's habit.")
    return Table(columns, rows, finding=signs_of_anchoring(study) or "No clear sign of it in these documents.")


@once_per_study
def with_rushed(study: Study) -> Facts:
    """The timed worksheets, with a column `rushed` for those finished too fast to have been read."""
    # A document is left unchanged or not as a whole, so the counts of one label or one layer would not do.
    sheets = study.in_layer("spans").effort("sheets").where(purpose=ORDINARY)
    sheets = sheets.where(sheets["active_ms"] > 0)
    too_fast = measures.rushed(sheets)
    for layer in (layer for layer in study.layers if layer in ("relations", "categories")):
        own = study.in_layer(layer).effort("sheets").where(purpose=ORDINARY)
        too_fast &= sheets.rows_in(own.where(own["edits"] > 0), "document", "annotator") < 0
    return sheets.plus(rushed=too_fast)


@figure(
    "rushed",
    "Finished implausibly fast",
    f"Documents finished with no change in under {measures.MS_TO_LOOK / 1000:g} s plus {measures.MS_A_WORD} ms a "
    "word, which is about three times as fast as people read.",
    layers=None,
)
def rushed(study: Study) -> Table:
    sheets = with_rushed(study)
    assisted = sheets.where(condition=ASSISTED).sums(("annotator",), "rushed")
    everyone = sheets.sums(("annotator",), "rushed")
    rows = [
        Row(
            [
                *(study.names[key[0]], sums["rows"], sums["rushed"], share(sums["rushed"], sums["rows"])),
                assisted.get(key, {}).get("rushed", 0),
            ],
            study.documents_url("rushed", annotator=study.names[key[0]]),
        )
        for key, sums in sorted(everyone.items(), key=lambda item: -item[1]["rushed"] / item[1]["rows"])
    ]
    columns = [
        Column("rushed", "Too fast"),
        Column("share", "Share", "percent"),
        Column("assisted", "Of those, assisted"),
    ]
    return Table([PERSON, DOCUMENTS, *columns], rows, NO_TIME)
