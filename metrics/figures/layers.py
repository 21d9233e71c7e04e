"""The layers side by side."""

from annotator.text.layers import VALUE_LAYERS
from metrics.figures.actions import actions_saved
from metrics.figures.agreement import BAND, WHEN, F, in_words, verdict
from metrics.figures.categories import kappa_in_words
from metrics.figures.columns import ACTIONS_SAVED, PER_DOCUMENT
from metrics.figures.concepts import end_to_end
from metrics.figures.relations import on_shared
from metrics.figures.study import Study, divergence
from metrics.figures.table import Cell, Column, Row, Table, figure, with_interval
from metrics.measures.counting import ASSISTED, DIVERGENCE


@figure(
    "layers",
    "Layer by layer",
    "Agreement is of work from scratch, if there is enough. Attributes and concepts are compared on the spans that "
    "both people marked. The time before an edit counts for that edit's layer; for attributes and concepts, it also "
    "counts for the spans.",
    layers=None,
    least_layers=2,
)
def by_layer(study: Study) -> Table:
    def row(own: Study) -> Row:
        found, assisted, timed = verdict(own), own.sheets.where(condition=ASSISTED), own.timed(own.sheets)
        each = divergence({name: assisted.total(name) for name in DIVERGENCE})
        cells: list[Cell] = [
            *(own.layer.capitalize(), len(own.final("spans")), found.f, _remarks(own)),
            own.sheets.total("actions") if own.sheets else None,
            actions_saved(each, own.layer) if assisted else None,
            timed.total("ms") / 1000 / len(timed) if timed else None,
        ]
        return Row(cells, own.url("agreement"))

    columns = [Column("layer", "Layer", "text"), Column("marked", "Marked"), F, BAND]
    rows = [row(study.in_layer(layer)) for layer in study.layers] if study.final("sheets") else []
    return Table([*columns, Column("actions", "Actions"), ACTIONS_SAVED, PER_DOCUMENT], rows)


def _remarks(study: Study) -> str | None:
    """The agreement in words, with what else a lead needs to read it by."""
    found = verdict(study)
    if found.f.value is None:
        return None
    remarks = [f"{in_words(found.f)}, {WHEN[found.condition]}"]
    if study.layer == "relations" and (f := on_shared(study, found.condition).micro()).value is not None:
        remarks.append(f"{with_interval(f, 'score')} where both marked the two ends")
    elif study.layer == "categories":
        remarks += filter(None, [kappa_in_words(study, found.condition)])
    elif study.layer in VALUE_LAYERS:
        remarks.append("on the spans that both have")
    if study.layer == "concepts":
        remarks.append(f"{with_interval(end_to_end(study, found.condition).micro(), 'score')} end to end")
    elif study.layer == "spans" and "concepts" not in study.layers and study.other_ids:
        remarks.append("whatever their concept ids")
    return " · ".join(remarks)
