"""The part of an upload's preview that shows the file's labels, and what each becomes."""

from typing import Any

import msgspec

from annotator.actions.importing.labels import chosen_targets, mapping_key
from annotator.text import Label, Scheme
from annotator.text.annotations import Kind
from annotator.text.scheme_checks import COLOURS

_COUNTS: dict[Kind, str] = {"span": "labels", "relation": "relations", "category": "categories"}  # in a preview
_HEADINGS: dict[Kind, dict[str, str]] = {
    "span": {"heading": "Label", "counted": "Spans", "prefix": ""},
    "relation": {"heading": "Relation", "counted": "Links", "prefix": "The relation "},
    "category": {"heading": "Category", "counted": "Texts", "prefix": "The category "},
}


def label_map(scheme: Scheme, preview: dict[str, Any], chosen: dict[str, str]) -> dict[str, Any]:
    """`tables` has one for each kind of label in the file, and `file_scheme` is for drawing its first documents."""
    counts = {kind: preview.get(field, {}) for kind, field in _COUNTS.items()}
    targets, added = (
        chosen_targets(counts, chosen),
        Scheme(msgspec.convert(preview.get("new_labels", ()), tuple[Label, ...])),
    )
    tables = []
    labels: list[Label] = []
    for kind in filter(counts.__getitem__, counts):
        rows = []
        for name, count in counts[kind].items():
            known, target = scheme.find(name, kind), targets[kind].get(name, name)
            becomes, new = scheme.find(target, kind), added.find(target, kind)
            row = {"name": name, "key": mapping_key(kind, name), "count": count, "known": known, "new": new}
            rows.append(row | {"chosen": becomes.name if becomes else target})
            directed = (becomes or new or Label(name)).directed
            labels.append(Label(name, kind=kind, directed=directed, colour=COLOURS[len(labels) % len(COLOURS)]))
        tables.append(_HEADINGS[kind] | {"rows": rows, "labels": scheme.of_kind[kind]})
    return {"tables": tables, "file_scheme": Scheme(tuple(labels))}
