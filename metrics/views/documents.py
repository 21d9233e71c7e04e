"""The documents behind a figure: the disagreement browser."""

from typing import TYPE_CHECKING, Any

from django.http import HttpResponse
from django.shortcuts import render

from annotator.access import Request
from annotator.concept_names import names_on_page
from annotator.serializers import checked
from annotator.text.annotations import Annotations, Category
from annotator.text.concepts import agreement_key
from annotator.text.excerpts import excerpt, windows
from annotator.text.layers import items
from annotator.text.span import Span
from annotator.text.statements import statements
from annotator.views.forms import page_of
from metrics.figures.catalogue import AGREEMENT
from metrics.figures.scope import SHOW, DocumentsInput
from metrics.views.figures import filled, frame, studying, tabs

if TYPE_CHECKING:
    from metrics.figures.side_by_side import Compared
    from metrics.figures.study import Study

MOST_DISPUTED, MOST_RELATIONS = 12, 100


@studying()
def documents(request: Request, study: "Study") -> HttpResponse:
    from metrics.figures.documents import behind
    from metrics.figures.side_by_side import compare

    chosen = checked(DocumentsInput, filled(request))
    ids = page_of(request, behind(study, **chosen), 20)
    show, fields = chosen.get("show", ""), DocumentsInput().fields
    compared = compare(study, list(ids), **chosen)
    versions = (
        own for each in compared for own in (each.shown, each.gold, *(version.annotations for version in each.versions))
    )
    context = {
        "concept_names": names_on_page(study.project, versions),
        "title": study.say(SHOW[show]),
        "page": ids,
        "cards": [_card(study, each, chosen.get("phrase", ""), chosen.get("concept", "")) for each in compared],
        "tabs": tabs(study, AGREEMENT, None) if show == "disagreements" else (),
        "kept": chosen,
        "hides_documents": study.hides_documents,
        "narrowed": [(fields[name].label, value) for name, value in chosen.items() if name != "show"],
        "wider_url": study.documents_url(show, layer=study.scope.layer),
        "any_layer": show == "disagreements",
        "in_any_layer": show == "disagreements" and not study.is_of_one_layer,
    }
    return render(request, "metrics/documents.html", frame(study) | context)


def _card(study: "Study", compared: "Compared", phrase: str, concept: str) -> dict[str, Any]:
    from metrics.figures.phrases import key_of

    text, scheme, everyone = compared.document.text, study.project.scheme, compared.people
    beside = [own for own in (compared.gold, compared.shown) if own is not None]
    every = Annotations.joined([*(own.annotations for own in compared.versions), *beside])
    marked = items(every, study.layer) if study.is_of_one_layer else [*items(every, "categories"), *every.spans]
    disputed = [
        (one, len(compared.holders.get(one.key, ())))
        for one in marked
        if isinstance(one, Span | Category) and compared.is_disputed(one) and study.label in (None, one.label)
    ]
    asked_for = [span for span in every.spans if key_of(span.quote(text)) == key_of(phrase)] if phrase else []
    asked_for += [
        span
        for version in (compared.versions if concept else ())
        for span in version.annotations.spans
        if span.key in compared.disputed_values and agreement_key(span.concept) == agreement_key(concept)
    ]
    shown = windows(text, asked_for or _in_dispute(study, compared, every) or every.spans, every.spans)

    def looks(own: Annotations) -> Annotations:
        disputed = compared.disputed_values
        return own.map_spans(lambda one: one.replace(concept=agreement_key(one.concept) if one.key in disputed else ""))

    def with_doubt(span: Span) -> Span:
        """An id that people differ on stands out, as a doubted one does."""
        return span.replace(doubt=True) if "" in compared.disputed_values.get(span.key, ()) else span

    columns: list[tuple[list[tuple[str, str]], Annotations]] = []
    for people, own in compared.versions:  # relations have a list of their own, so they part nobody
        own = Annotations(tuple(map(with_doubt, own.spans)), categories=own.categories)
        if same := next((column for column in columns if looks(column[1]) == looks(own)), None):
            same[0].extend(people)
        else:
            columns.append((list(people), own))
    columns += [] if compared.shown is None else [([], compared.shown)]
    if compared.gold is not None:
        columns.insert(0, ([], compared.gold))
    return {
        "document": compared.document,
        "assisted": compared.shown is not None,
        "people": len(everyone),
        "has_gold": compared.gold is not None,
        "disputed": [
            (one.quote(text), scheme.label_of(one), votes, one.key in compared.gold_keys)
            for one, votes in disputed[:MOST_DISPUTED]
        ],
        "more_disputed": max(0, len(disputed) - MOST_DISPUTED),
        "columns": [
            {
                "people": people,
                "excerpts": [
                    (words, Annotations(tuple(spans)))
                    for words, spans in (excerpt(text, own.spans, *at) for at in shown)
                ],
                "categories": Annotations(categories=own.categories),
                "values": dict.fromkeys(
                    (span.quote(text), _values(span, names))
                    for span in own.spans
                    if (names := compared.disputed_values.get(span.key))
                ),
            }
            for people, own in columns
        ],
        "relations": _relations(study, compared, every),
    }


def _in_dispute(study: "Study", compared: "Compared", every: Annotations) -> list[Span]:
    """The spans around which a long text is shown: where people differ, in the layer and label asked for."""
    ends = {
        end
        for one in every.relations
        if compared.is_disputed(one) and study.label in (None, one.label)
        for end in one.ends
    }
    own = [span for span in every.spans if study.label in (None, span.label)]
    valued = [span for span in own if span.key in compared.disputed_values]
    found = {
        "spans": [span for span in own if compared.is_disputed(span)],
        "concepts": valued,
        "attributes": valued,
        "relations": [span for span in every.spans if not ends.isdisjoint([span.key, *span.concepts])],
    }
    return found.get(study.layer, []) if study.is_of_one_layer else [span for spans in found.values() for span in spans]


def _values(span: Span, names: list[str]) -> tuple[tuple[str, str], ...]:
    return tuple((name, span.attributes.get(name, "") if name else span.concept) for name in names)


def _relations(study: "Study", compared: "Compared", every: Annotations) -> list[dict[str, Any]]:
    """As sentences with who has each, in two lists: those that people differ on, and the rest."""
    suggested = {one.key for one in compared.shown.relations} if compared.shown else set()
    sentences = statements(compared.document.text, every, study.project.scheme)
    lists: dict[bool, list[Any]] = {True: [], False: []}
    for one, statement in zip(every.relations, sentences, strict=True):
        if study.layer != "relations" or study.label in (None, one.label):
            lists[compared.is_disputed(one)].append(
                (statement, compared.holders.get(one.key, []), one.key in suggested, one.key in compared.gold_keys)
            )
    return [
        {"disputed": disputed, "count": len(rows), "rows": rows[:MOST_RELATIONS], "more": len(rows[MOST_RELATIONS:])}
        for disputed, rows in lists.items()
        if rows
    ]
