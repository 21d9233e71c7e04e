"""Which sources, rules and terms earn their keep, and which terms are missing."""

from typing import Any

import numpy as np

from annotator.text.folding import phrase_key
from metrics.figures.actions import NOT_ASSISTED
from metrics.figures.columns import DOCUMENTS, LABEL
from metrics.figures.phrases import by_phrase
from metrics.figures.setting import once_per_study
from metrics.figures.study import Study, divergence
from metrics.figures.table import Action, Column, LazyRows, Row, Table, figure, quoting
from metrics.measures.counting import ASSISTED, DIVERGENCE
from metrics.measures.facts import Facts, Groups, group
from preannotate.sources.rules import RULE

NET = "a kept suggestion saves one action, a new boundary saves none, and a new label or a removal costs one"
TERM = Column("term", "Term", "text")
STATE, NO_SUGGESTIONS = Column("state", "Status", "text"), "No finished document had a suggestion."
OUTCOMES = [
    *(Column("shown", "Shown"), Column("kept", "Kept"), Column("changed", "Changed"), Column("removed", "Removed")),
    Column("net_saved", "Net actions saved"),
]


@once_per_study
def shown_spans(study: Study) -> Facts:
    """The suggestions that people were shown in scope, each with what became of it."""
    spans = study.in_first_round(study.narrowed(study.stored("spans"), label=False))
    spans = spans.where(~spans.has("outcome", "additions"), condition=ASSISTED)
    return spans.where(shown_label=study.label) if study.label else spans


def _outcomes(spans: Facts, groups: Groups) -> np.ndarray:
    """A row of OUTCOMES for each group."""
    each = divergence({name: groups.sum(spans.has("outcome", name)) for name in DIVERGENCE})
    columns = [each.shown, each.unchanged, each.category + each.span, each.removals, each.final - each.actions]
    return np.column_stack(columns).astype(np.int64)


def _by(study: Study, spans: Facts, column: str, title: str, empty: str) -> Table:
    groups = spans.group(column)
    found = sorted(
        zip(spans.keys(groups, column), _outcomes(spans, groups).tolist(), strict=True), key=lambda r: r[1][-1]
    )
    rows = [
        Row([name or "unnamed", *counts], study.documents_url("suggestions", **{column: name}))
        for name, counts in found
    ]
    return Table([Column(title.lower(), title, "text"), *OUTCOMES], rows, empty)


@figure(
    "sources",
    "Sources",
    f"For each source of suggestions, the least useful first; {NET}.",
    layers=("spans", "relations", "categories"),
)
def sources(study: Study) -> Table:
    return _by(study, shown_spans(study), "origin", "Source", NO_SUGGESTIONS)


@figure("rules", "Rules", f"For each rule, the least useful first; {NET}.", layers=("spans", "relations", "categories"))
def rules(study: Study) -> Table:
    return _by(
        study,
        shown_spans(study).where(origin=RULE),
        "entry",
        "Rule",
        "No pattern that you wrote has suggested anything in finished work. The built-in ones are under Sources.",
    )


@figure("terms", "Terms that were suggested", f"For each phrase and label, the least useful first; {NET}.", to_do=True)
@once_per_study
def terms(study: Study) -> Table:
    spans, spellings = by_phrase(study.quotable(shown_spans(study)), "shown_phrase")
    groups = spans.group("key", "shown_label")
    keys, labels, counts = groups.pick(spans["key"]), spans.keys(groups, "shown_label"), _outcomes(spans, groups)
    documents, muted = _distinct(spans, groups, "document"), _listed(study, study.project.muted_terms)

    def row(place: int) -> Row:
        phrase, label = spellings[keys[place]], labels[place]
        done = bool({(phrase_key(phrase), label), (phrase_key(phrase), "")} & muted)
        cells = [phrase, study.label_name(label), int(documents[place]), *counts[place].tolist()]
        url = study.documents_url("suggestions", phrase=phrase, label=study.label_name(label))
        costly = counts[place, -1] < 0 and not done
        button = _button(study, "Stop suggesting", "mute-term", phrase, label) if costly else None
        return Row([*cells, "muted" if done else ""], url, button)

    withheld = study.withheld(shown_spans(study))
    rows = LazyRows(np.lexsort((-counts[:, 0], counts[:, -1])).tolist(), row)
    return quoting([TERM, LABEL, DOCUMENTS, *OUTCOMES, STATE], rows, NO_SUGGESTIONS, withheld)


@figure(
    "missing-terms",
    "Terms that people keep adding",
    "Phrases that were added by hand to assisted documents, by the number of documents.",
    to_do=True,
)
@once_per_study
def missing_terms(study: Study) -> Table:
    additions = study.effort("spans").where(condition=ASSISTED, outcome="additions")
    spans, spellings = by_phrase(study.quotable(additions))
    groups = spans.group("key", "label")
    keys, labels, times = groups.pick(spans["key"]), spans.keys(groups, "label"), groups.sum()
    documents, people = _distinct(spans, groups, "document"), _distinct(spans, groups, "annotator")
    added = _listed(study, study.project.added_terms)

    def row(place: int) -> Row:
        phrase, label = spellings[keys[place]], labels[place]
        done = (phrase_key(phrase), label) in added
        cells = [phrase, study.label_name(label), *(int(n[place]) for n in (documents, times, people))]
        url = study.documents_url("spans", phrase=phrase, label=study.label_name(label))
        button = None if done else _button(study, "Suggest it", "add-term", phrase, label)
        return Row([*cells, "added" if done else ""], url, button)

    columns = [TERM, LABEL, DOCUMENTS, Column("added", "Times added"), Column("people", "People"), STATE]
    empty = "Nobody has had to add a span." if study.sheets.where(condition=ASSISTED) else NOT_ASSISTED
    rows = LazyRows(np.lexsort((-times, -documents)).tolist(), row)
    return quoting(columns, rows, empty, study.withheld(additions))


def _distinct(spans: Facts, groups: Groups, column: str) -> np.ndarray:
    """How many different values of the column each group has."""
    return np.bincount(group(groups.of_row, spans[column]).pick(groups.of_row), minlength=groups.size)


def _listed(study: Study, terms: Any) -> set[tuple[str, str]]:
    labels = study.project.scheme.by_reference
    return {(phrase_key(phrase), label and labels[label].id) for phrase, label in terms.values_list("phrase", "label")}


def _button(study: Study, text: str, route: str, phrase: str, label: str) -> Action | None:
    url = study.url(route)
    return Action(text, url, {"term": phrase, "label": label}) if url and phrase_key(phrase) else None
