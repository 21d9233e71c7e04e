"""Label Studio's configuration and results, written and read without Forelabel's code for that format."""

from collections.abc import Sequence
from typing import Any
from xml.sax.saxutils import quoteattr

from annotator.text import Annotations, Category, Document, Label, Relation, Scheme, Span


def configuration_of(scheme: Scheme) -> str:
    """As in docs/formats.md, but a relation takes one label, which saves closing the list of them."""

    def listed(tag: str, labels: Sequence[Label], details: str) -> str:
        items = "".join(
            f"<{tag} value={quoteattr(one.name)} {f'hotkey={one.key!r}' * bool(one.key)}/>" for one in labels
        )
        return items and f"<{tag}s {details}>{items}</{tag}s>"

    view = listed("Relation", scheme.of_kind["relation"], 'choice="single"')
    view += listed("Label", scheme.span_labels, 'name="label" toName="text"') + '<Text name="text" value="$text"/>'
    for group, labels in scheme.groups.items():
        choice = "single" if group.one_of else "multiple"
        details = f'name={quoteattr(group.name or "category")} toName="text" choice="{choice}"'
        view += listed("Choice", labels, details)
    return f"<View>{view}</View>"


def result_of(document: Document) -> list[dict[str, Any]]:
    ids = {span.key: f"s{span.start}" for span in document.spans}
    regions = [
        {"id": ids[span.key], "from_name": "label", "to_name": "text", "type": "labels"}
        | {"value": {"start": span.start, "end": span.end, "text": span.quote(document.text), "labels": [span.label]}}
        for span in document.spans
    ]
    return regions + [
        {
            "type": "relation",
            "from_id": ids[one.head],
            "to_id": ids[one.tail],
            "direction": "right",
            "labels": [one.label],
        }
        for one in document.relations
    ]


def annotations_of(result: list[dict[str, Any]]) -> Annotations:
    regions = {one["id"]: one["value"] for one in result if one["type"] == "labels"}
    spans = {name: Span(value["start"], value["end"], value["labels"][0]) for name, value in regions.items()}
    relations = (
        Relation(label, spans[one["from_id"]].key, spans[one["to_id"]].key)
        for one in result
        if one["type"] == "relation"
        for label in one.get("labels") or [""]
    )
    categories = (Category(label) for one in result if one["type"] == "choices" for label in one["value"]["choices"])
    return Annotations.of([*spans.values(), *relations, *categories])
