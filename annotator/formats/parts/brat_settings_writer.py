"""Writes brat's annotation.conf and visual.conf. https://brat.nlplab.org/configuration.html"""

import re
import unicodedata
from collections import defaultdict

import msgspec

from annotator.formats.parts.brat_settings import NAMES_COMMENT
from annotator.formats.writing.survey import span_relation_labels
from annotator.text.label import Label
from annotator.text.scheme import Scheme


class Settings:
    """Gives out names that brat accepts, and describes all that were used."""

    def __init__(self, scheme: Scheme) -> None:
        self.safe_names: dict[tuple[str, bool], str] = {}
        self.originals: dict[str, str] = {}
        self.labels: dict[str, None] = {}
        self.attributes: dict[str, tuple[dict[str, None], dict[str, None]]] = defaultdict(lambda: ({}, {}))
        for label in scheme.span_labels:
            self.label(label.name)
            for attribute in label.attributes:
                for value in attribute.values:
                    self.attribute(label.name, attribute.name, value)
        self.relations = span_relation_labels(scheme)
        self.relation_names = {name: self._relation_name(name) for name in self.relations}

    def _safe(self, name: str, forbidden: str = r"[^A-Za-z0-9_-]+", second: bool = False) -> str:
        if (name, second) not in self.safe_names:
            unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name))
            safe = base = re.sub(forbidden, "_", unaccented) or "_"
            if safe in self.originals:
                safe = f"{base}_{len(self.originals)}"
            while safe in self.originals:
                safe += "_"
            self.safe_names[name, second], self.originals[safe] = safe, name
        return self.safe_names[name, second]

    def label(self, name: str) -> str:
        self.labels[safe := self._safe(name)] = None
        return safe

    def attribute(self, label: str, name: str, value: str) -> tuple[str, str]:
        """An attribute that is "true" is one of brat's flags, and has no value."""
        name, value = self._safe(name), "" if value == "true" else self._safe(value)
        labels, values = self.attributes[name]
        labels[self._safe(label)] = values[value] = None
        return name, value

    def _relation_name(self, name: str) -> str:
        """To brat, one name is one thing, so a relation that is called like a span label needs a second."""
        return self._safe(name, second=self.safe_names.get((name, False)) in self.labels)

    def fits_only_reversed(self, name: str, head: str, tail: str) -> bool:
        """brat checks the ends of a symmetric relation in their order, too."""
        label = self.relations.get(name)
        return bool(label and not label.directed and not label.replace(directed=True).joins(head, tail))

    def relation(self, name: str, head: str, tail: str) -> str:
        """Its name for brat. It is allowed these ends, which work from before a change of the scheme may have."""
        if name not in self.relations:
            self.relations[name], self.relation_names[name] = Label(name, kind="relation"), self._relation_name(name)
        label = self.relations[name]
        if not label.joins(head, tail):
            heads, tails = (ends and (*ends, end) for ends, end in ((label.heads, head), (label.tails, tail)))
            self.relations[name] = label.replace(heads=heads, tails=tails)
        return self.relation_names[name]

    def _described(self, label: Label) -> str:
        heads, tails = (
            "|".join(map(self.label, dict.fromkeys(ends))) or "<ENTITY>" for ends in (label.heads, label.tails)
        )
        symmetry = "" if label.directed else ", <REL-TYPE>:symmetric"
        return f"{self.relation_names[label.name]}\tArg1:{heads}, Arg2:{tails}{symmetry}"

    def reference(self, concept: str) -> str:
        return self._safe(concept, r"\s+")

    def files(self) -> dict[str, bytes]:
        relations = list(map(self._described, self.relations.values()))
        changed = {safe: name for safe, name in self.originals.items() if safe != name}
        attributes = [
            f"{name}\tArg:{'|'.join(labels)}" + (f", Value:{'|'.join(filter(None, values))}" if any(values) else "")
            for name, (labels, values) in self.attributes.items()
        ]
        overlaps = "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>"
        annotation = ["[entities]", *self.labels, "[relations]", overlaps, *relations]
        annotation += ["[events]", "[attributes]", *attributes]
        if changed:
            annotation.append(NAMES_COMMENT + msgspec.json.encode(changed).decode())
        shown = [
            f"{safe} | {' '.join(changed[safe].replace('|', '/').split())}"
            for safe in (*self.labels, *self.relation_names.values())
            if safe in changed
        ]
        files = {"annotation.conf": annotation, "visual.conf": ["[labels]", *shown, "[drawing]"]}
        return {name: "\n".join([*lines, ""]).encode() for name, lines in files.items()}
