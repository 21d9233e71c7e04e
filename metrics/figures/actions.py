"""What people did to the suggestions: by the paper's formula, and as the log has it."""

from collections import Counter, defaultdict

from annotator.text.divergence import Divergence, changes_in
from annotator.text.layers import Layer
from metrics.figures.columns import ACTIONS_SAVED, CONDITION, DOCUMENTS, LABEL, PERSON
from metrics.figures.study import Study, divergence
from metrics.figures.table import Cell, Column, Row, Table, layered_figure, share
from metrics.figures.timing import EVERYONE, NO_EFFORT, by_person, person_row
from metrics.figures.wording import in_words_of
from metrics.measures.counting import ASSISTED, DIVERGENCE
from metrics.measures.intervals import Estimate

NOT_ASSISTED = "No assisted work has been finished yet."
_EDITS = {"add": "Added", "remove": "Removed", "relabel": "Re-labelled"}
LOGGED: dict[Layer, dict[str, str]] = {
    "spans": _EDITS | {"resize": "Resized", "attribute": "Attributes"},
    "concepts": {},
    "attributes": {},
    "relations": _EDITS | {"relink": "Reversed or moved"},
    "categories": _EDITS,
}
CHANGES = {"category": "Other label", "span": "Other boundary", "changed": "Changed"}
FORMULA = "Actions are $actions. By hand, each $span would take one"


def actions_saved(each: Divergence, layer: Layer = "spans") -> Estimate:
    """The share of actions that the suggestions saved, against one for each of the layer's items from scratch."""
    return share(each.final - each.actions, each.final, in_words_of(layer, "no $spans were kept"))


def _columns(study: Study) -> list[Column]:
    changes = [Column(name, CHANGES[name]) for name in changes_in(study.layer)]
    return [
        *(Column("shown", "Shown"), Column("unchanged", "Kept"), *changes),
        *(Column("removals", "Removed"), Column("additions", "Added"), Column("actions", "Actions"), ACTIONS_SAVED),
    ]


def _cells(study: Study, each: Divergence) -> list[Cell]:
    return [*(getattr(each, column.key) for column in _columns(study)[:-1]), actions_saved(each, study.layer)]


@layered_figure(
    "actions",
    "Actions by kind",
    "Every edit that people made, even if they undid it. A gesture is a key or a click that made edits. Actions needed "
    "are the fewest that lead from what was shown to what was kept, as Névéol et al. (2011) count them.",
)
def actions_by_kind(study: Study) -> Table:
    logged: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for (person, condition, kind), sums in (
        study.effort("edits").sums(("annotator", "condition", "kind"), "count").items()
    ):
        for name in (study.names[person], ""):
            logged[name, condition][kind] += sums["count"]
    rows = []
    for name, condition, sums in by_person(study, study.sheets, "edits", "gestures", "actions"):
        kinds = [logged[name, condition][kind] for kind in LOGGED[study.layer]]
        totals = [sums["edits"], None if study.label else sums["gestures"], sums["actions"]]
        rows.append(person_row(study, name, condition, [sums["rows"], *kinds, *totals], "changes"))
    columns = [
        *(PERSON, CONDITION, DOCUMENTS, *(Column(kind, title) for kind, title in LOGGED[study.layer].items())),
        *(Column("edits", "All edits"), Column("gestures", "Gestures"), Column("actions", "Actions needed")),
    ]
    return Table(columns, rows, NO_EFFORT)


@layered_figure(
    "divergence", "What became of the suggestions", f"What people did with the $spans that they were shown. {FORMULA}."
)
def divergence_by_person(study: Study) -> Table:
    rows = [
        Row(
            [name or EVERYONE, sums["rows"], *_cells(study, divergence(sums))],
            study.documents_url("changes", condition=ASSISTED, **({"annotator": name} if name else {})),
            total=not name,
        )
        for name, _, sums in by_person(study, study.sheets.where(condition=ASSISTED), *DIVERGENCE)
    ]
    return Table([PERSON, DOCUMENTS, *_columns(study)], rows, NOT_ASSISTED)


@layered_figure(
    "divergence-by-label",
    "What became of the suggestions, by label",
    f"A $span counts under the label that it ended with, or was shown with if it was removed. {FORMULA}.",
)
def divergence_by_label(study: Study) -> Table:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for (label, outcome), sums in study.effort("spans").where(condition=ASSISTED).sums(("label", "outcome")).items():
        counts[study.label_name(label)][outcome] = sums["rows"]
    rows = [
        Row(
            [name, *_cells(study, divergence(counts[name]))],
            study.documents_url("changes", condition=ASSISTED, label=name),
        )
        for name in sorted(counts, key=lambda name: (-divergence(counts[name]).actions, name))
    ]
    return Table([LABEL, *_columns(study)], rows, NOT_ASSISTED)
