"""The documents behind a figure: the disagreement browser."""

from typing import TYPE_CHECKING, Any

from django.http import HttpResponse
from django.shortcuts import render

from annotator.access import Request
from annotator.serializers import checked
from annotator.text.excerpts import excerpt, windows
from annotator.views.forms import page_of
from metrics.figures.catalogue import AGREEMENT
from metrics.figures.scope import SHOW, DocumentsInput
from metrics.views.figures import filled, frame, studying, tabs

if TYPE_CHECKING:
    from metrics.figures.documents import Compared
    from metrics.figures.study import Study

MOST_DISPUTED = 12


@studying()
def documents(request: Request, study: "Study") -> HttpResponse:
    from metrics.figures.documents import behind, compare

    chosen = checked(DocumentsInput, filled(request))
    ids = page_of(request, behind(study, **chosen), 20)
    show, fields = chosen.get("show", ""), DocumentsInput().fields
    context = {
        "title": SHOW[show],
        "page": ids,
        "cards": [_card(study, each, chosen.get("phrase", "")) for each in compare(study, list(ids), **chosen)],
        "tabs": tabs(study, AGREEMENT, None) if show == "disagreements" else (),
        "kept": chosen,
        "narrowed": [(fields[name].label, value) for name, value in chosen.items() if name != "show"],
        "wider_url": study.documents_url(show),
    }
    return render(request, "metrics/documents.html", frame(study) | context)


def _card(study: "Study", compared: "Compared", phrase: str) -> dict[str, Any]:
    from metrics.figures.phrases import key_of

    text, labels = compared.document.text, study.project.scheme.by_reference
    every = [span for version in compared.versions for span in version.spans] + list(compared.shown or ())
    disputed = [(span, votes) for span, votes in compared.disputed if study.label in (None, span.label)]
    asked_for = [span for span in every if key_of(span.quote(text)) == key_of(phrase)] if phrase else []
    shown = windows(text, asked_for or [span for span, _ in disputed] or every, every)
    columns = [(version.people, version.spans) for version in compared.versions]
    columns += [] if compared.shown is None else [([], compared.shown)]
    return {
        "document": compared.document,
        "assisted": compared.shown is not None,
        "people": sum(len(version.people) for version in compared.versions),
        "disputed": [(span.quote(text), labels[span.label], votes) for span, votes in disputed[:MOST_DISPUTED]],
        "more_disputed": max(0, len(disputed) - MOST_DISPUTED),
        "columns": [
            {
                "people": people,
                "excerpts": [excerpt(text, spans, *window) for window in shown],
                "attributes": [
                    (span.quote(text), span.attributes.items())
                    for span in spans
                    if span in compared.with_disputed_attributes
                ],
            }
            for people, spans in columns
        ],
    }
