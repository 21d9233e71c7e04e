"""The four figures that a lead looks at first."""

from annotator.wording import some
from metrics.figures.actions import actions_saved
from metrics.figures.agreement import WHEN, beside_spans, far_below_spans, in_words, verdict
from metrics.figures.batches import seconds_left
from metrics.figures.categories import kappa_in_words
from metrics.figures.savings import saved
from metrics.figures.study import Study, divergence
from metrics.figures.table import Column, Row, Table, layered_figure, share
from metrics.figures.wording import duration
from metrics.measures.counting import ASSISTED, DIVERGENCE
from metrics.measures.intervals import undefined
from metrics.measures.savings import NO_ASSISTED_WORK


@layered_figure(
    "headline",
    "At a glance",
    "Only finished documents count. Agreement runs from 0 to 100, where 100 means that people marked the same $spans. "
    "Actions saved compares correcting the suggestions with marking everything by hand. A range beside a figure is its "
    "95% interval.",
    "tiles",
)
def headline(study: Study) -> Table:
    columns = [
        Column("figure", "Figure", "text"),
        Column("value", "Value", "number"),
        Column("meaning", "Meaning", "text"),
    ]
    return Table(columns, [_done(study), _agreement(study), _actions(study), _time(study)])


def _where(study: Study) -> str:
    return f" on {study.layer}" if study.layers[1:] else ""


def _done(study: Study) -> Row:
    finished, total = sum(each.finished for each in study.shares), sum(each.total for each in study.shares)
    meaning = f"{finished:,} of {total:,} assigned documents" if total else ""
    if left := sum(seconds_left(study).values()):
        meaning += f" · about {duration(left)} of work left"
    return Row(
        ["Done", share(finished, total, "nothing is assigned yet"), meaning], study.documents_url(), kind="percent"
    )


def _agreement(study: Study) -> Row:
    found, meaning = verdict(study), ""
    if found.f.value is not None:
        compared = some(study.agreement(found.condition).units, study.unit)
        beside = beside_spans(study, found.condition)
        words = f"{in_words(found.f)} on spans" if beside else str(in_words(found.f))
        meaning = " · ".join([words, *beside, f"{compared} shared {WHEN[found.condition]}"])
        meaning += "" if found.independent else " · too little from scratch for a verdict"
        if study.layers == ["categories"] and (kappa := kappa_in_words(study, found.condition)):
            meaning += f" · {kappa}"
    cells = [f"Agreement{_where(study)} ({study.f_name})", found.f, meaning]
    return Row(cells, study.url("agreement"), kind="score", warning=far_below_spans(study))


def _actions(study: Study) -> Row:
    sheets = study.sheets.where(condition=ASSISTED)
    each = divergence({name: sheets.total(name) for name in DIVERGENCE})
    value = actions_saved(each, study.layer) if sheets else undefined(NO_ASSISTED_WORK)
    meaning = f"{some(each.actions, 'action')} for {study.some(each.final)}; by hand, each takes one" if sheets else ""
    return Row([f"Actions saved{_where(study)}", value, meaning], study.url("effort-actions"), kind="percent")


def _time(study: Study) -> Row:
    value = saved(study, "ms")
    if value.value is not None and value.low is None:  # one control document can give -200%, in large type
        value = undefined("too few documents to tell yet")
    how = "against the same people from scratch" if study.scope.batch else "adjusted for person, practice and length"
    if value.low is not None and value.high is not None and value.low <= 0 <= value.high:
        how = f"too early to tell · {how}"
    return Row([f"Time saved{_where(study)}", value, "" if value.note else how], study.url("effort"), kind="percent")
