"""Phrases, whatever their case or accents, and how consistently they were labelled."""

import numpy as np
from msgspec.structs import replace

from annotator.navigation import url_of
from annotator.text.folding import phrase_key
from metrics.figures.study import Study
from metrics.figures.table import Action, Column, LazyRows, Row, Table, figure, quoting
from metrics.measures.facts import Facts

_USE = ("document", "annotator", "phrase", "label")
_NONE = "Nothing in the annotators' own work. This list leaves out the gold, and mentions that everyone overlooked."


def key_of(phrase: str) -> str:
    """What the spellings of one phrase share. A phrase with no words is its own key."""
    return phrase_key(phrase) or phrase


def by_phrase(facts: Facts, column: str = "phrase") -> tuple[Facts, list[str]]:
    """The facts with a column `key`, which spellings of one phrase share, and each key's most common spelling."""
    spellings, keys = facts.words(column), dict[str, int]()
    uses = np.bincount(facts[column], minlength=len(spellings))
    key_of_spelling, shown = np.zeros(len(spellings), np.int64), list[str]()
    for place in np.argsort(-uses, kind="stable")[: np.count_nonzero(uses)].tolist():
        key_of_spelling[place] = key = keys.setdefault(key_of(spellings[place]), len(keys))
        if key == len(shown):
            shown.append(spellings[place])
    return facts.plus(key=key_of_spelling[facts[column]]), shown


def _left_unmarked(alone: Facts) -> Facts:
    """Once for each person who lacks a phrase, however many colleagues marked it."""
    lacking = alone.plus(annotator=np.where(alone["side"], alone["first"], alone["second"]))
    return Facts.unpack(Facts.joined(_USE, [lacking.one_of_each(*_USE)]).pack())  # packed, so that the piece can go


@figure(
    "inconsistent-phrases",
    "Phrases that were labelled inconsistently",
    "A phrase is listed if it got different labels, or if someone left it unmarked where it was suggested or a "
    "colleague marked it. Case and accents make no difference, and labels that may overlap others are not counted.",
    to_do=True,
)
def inconsistent_phrases(study: Study) -> Table:
    spans, differences = (
        study.in_last_round(study.narrowed(study.stored(name), label=False)) for name in ("spans", "differences")
    )
    withheld, spans, differences = study.withheld(spans), study.quotable(spans), study.quotable(differences)
    free = [
        label.id for label in study.project.scheme.span_labels if label.overlap == "any" and label.id != study.label
    ]
    alone = map(_left_unmarked, differences.where(kind="alone").in_pieces())
    missed = Facts.joined(_USE, [spans.where(outcome="removals"), *alone])
    missed = missed.where(~missed.has("label", *free))
    kept = spans.where(~spans.has("outcome", "removals") & ~spans.has("label", *free))
    names = (*_USE, "missed")
    uses, spellings = by_phrase(
        Facts.joined(names, [facts.plus(missed=np.full(len(facts), flag)) for flag, facts in enumerate((kept, missed))])
    )

    kept, missed = uses.where(missed=0), uses.where(missed=1)
    once = missed.group("key", "document", "annotator")
    unmarked = np.bincount(once.pick(missed["key"]), minlength=len(spellings))
    cells = kept.group("key", "label")
    keys, commonest = cells.pick(kept["key"]), np.zeros(len(spellings), np.int64)
    np.maximum.at(commonest, keys, cells.sum())
    marked = np.bincount(kept["key"], minlength=len(spellings))
    exceptions = marked + unmarked - np.maximum(commonest, unmarked)
    if study.label:
        exceptions *= np.bincount(kept.where(label=study.label)["key"], minlength=len(spellings)) > 0
    labels, counts = kept.keys(cells, "label"), cells.sum()

    def row(key: int) -> Row:
        own = sorted((-counts[cell], study.label_name(labels[cell])) for cell in np.flatnonzero(keys == key))
        described = "; ".join(f"{name} {-count:,}" for count, name in own)
        url = study.documents_url("spans", phrase=spellings[key], label="")
        return Row([spellings[key], described, int(unmarked[key]), int(exceptions[key])], url)

    columns = [
        *(Column("phrase", "Phrase", "text"), Column("labels", "Labelled as", "text")),
        *(Column("unmarked", "Left unmarked"), Column("exceptions", "Against the majority")),
    ]
    order = np.argsort(-exceptions, kind="stable")[: np.count_nonzero(exceptions)].tolist()
    doubts = Action("Look for likely errors, in Doubts", url_of("likely errors", study.project.slug))
    return replace(quoting(columns, LazyRows(order, row), _NONE, withheld), onward=doubts)
