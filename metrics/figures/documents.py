"""Which documents lie behind a figure."""

import numpy as np

from annotator.models import Purpose
from annotator.text.concepts import concept_key
from metrics.figures.anchoring import with_rushed
from metrics.figures.phrases import key_of
from metrics.figures.reliability import attribute_values
from metrics.figures.study import Study, involving
from metrics.figures.suggestions import shown_spans
from metrics.measures.anchoring import seen_both_ways
from metrics.measures.facts import Facts


def behind(study: Study, show: str = "", **only: str) -> list[int]:
    """The ids of the documents behind a row of a figure, without those that the viewer has yet to label."""
    asked = [(study, show)]
    if show == "disagreements" and not study.is_of_one_layer and not only.keys() & {"other_label", "phrase"}:
        # Two ids for one span are a disagreement in any project.
        asked = [(study, "concepts"), *((study.in_layer(layer), show) for layer in study.layers)]
    return sorted({pk for own, shown in asked for pk in _in_layer(own, shown, **only)})


def _in_layer(study: Study, show: str, **only: str) -> list[int]:
    facts = _rows(study, show)
    if other := only.pop("other", ""):
        facts = involving(facts, study.person(other))
    if "other_label" in only:
        only["other_label"] = study.label_id(only["other_label"])
    if "concept" in only:
        only["concept"], only["other_concept"] = map(concept_key, (only["concept"], only.get("other_concept", "")))
    if phrase := only.pop("phrase", ""):
        column = "shown_phrase" if show == "suggestions" else "phrase"
        spellings = facts.words(column) if column in facts.names else ()
        if spellings:
            facts = facts.where(facts.has(column, *(each for each in spellings if key_of(each) == key_of(phrase))))
    facts = facts.where(None, **{name: value for name, value in only.items() if name in facts.names})
    return study.quotable(facts).distinct("document")


def _rows(study: Study, show: str) -> Facts:
    match show:
        case "disagreements":
            return study.final("differences")
        case "concepts":
            return study.other_ids
        case "attributes":
            values = attribute_values(study)
            first, second = (np.array(values.words(n), object)[values[n]] for n in ("first_value", "second_value"))
            return values.where(first != second)
        case "spans":
            return study.in_last_round(study.narrowed(study.stored("spans")))
        case "suggestions":
            return shown_spans(study)
        case "changes":
            return study.sheets.where((study.sheets["actions"] > 0) | (study.sheets["edits"] > 0))
        case "no-spans":
            return study.sheets.where(spans=0)
        case "rushed":
            return with_rushed(study).where(rushed=1)
        case "both-ways":
            sheets = study.narrowed(study.stored("suggested"), label=False, annotator=False).where(round=1)
            return study.narrowed(sheets.where(sheets.has("document", *seen_both_ways(sheets))))
        case "known-quality":
            return study.effort("sheets").where(purpose=Purpose.QUALITY.value)
        case "gold":
            rows = study.final("gold")
            return rows.where(rows["partial"] + rows["only_first"] + rows["only_second"] > 0)
    return study.final("spans" if study.label else "sheets")
