"""A record with all three kinds, and short ways to send and read such records."""

import json

TEXT = "Aspirin 100 mg was given. It caused no bleeding."
SPANS = [
    {"start": 0, "end": 7, "label": "Drug", "concept": "D1"},
    {"start": 8, "end": 14, "label": "Dose"},
    {"start": 39, "end": 47, "label": "Disease", "concept": "D2", "attributes": {"severity": "mild"}},
]
DOSE, STUDIED = {"label": "Dose", "head": 0, "tail": 1}, {"label": "Studied", "head": "D1", "tail": "D2"}
WHOLE = {"spans": SPANS, "relations": [STUDIED, DOSE], "categories": ["Relevant"]}
LAYERS = ("suggestions", "annotations", "gold")


def file(*records, name="ana.jsonl"):
    return {name: "\n".join(json.dumps({"id": f"d{n}", "text": TEXT} | one) for n, one in enumerate(records))}


def sorted_as(*names):
    return file(*({"categories": list(own)} for own in names))


def said(record):
    """What a record of an export says, without what proposed it."""

    def bare(one):
        return {name: value for name, value in one.items() if name not in ("source", "reason", "text")}

    categories = [one if isinstance(one, str) else one["label"] for one in record.get("categories", [])]
    return {name: list(map(bare, record.get(name, []))) for name in ("spans", "relations")} | {"categories": categories}


def label(project, name, kind):
    project.refresh_from_db()
    return project.scheme.find(name, kind)


def told(upload):
    return "\n".join((upload["outcome"] or upload["preview"])["notices"])
