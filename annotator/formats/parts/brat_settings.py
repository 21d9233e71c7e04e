"""brat's annotation.conf and visual.conf. https://brat.nlplab.org/configuration.html"""

import re
import unicodedata
from collections import defaultdict

import msgspec

from annotator.formats.reading.inputs import InputFile
from annotator.text.label import Attribute, Label
from annotator.text.scheme import Scheme

# brat's names hold no spaces or accents. A comment in annotation.conf says what each was.
NAMES_COMMENT = "# Forelabel names: "


class Settings:
    """Gives out names that brat accepts, and describes all that were used."""

    def __init__(self, scheme: Scheme) -> None:
        self.safe_names: dict[str, str] = {}
        self.originals: dict[str, str] = {}
        self.labels: dict[str, None] = {}
        self.attributes: dict[str, tuple[dict[str, None], dict[str, None]]] = defaultdict(lambda: ({}, {}))
        for label in scheme.active:
            self.label(label.name)
            for attribute in label.attributes:
                for value in attribute.values:
                    self.attribute(label.name, attribute.name, value)

    def _safe(self, name: str, forbidden: str = r"[^A-Za-z0-9_-]+") -> str:
        if name not in self.safe_names:
            unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name))
            safe = base = re.sub(forbidden, "_", unaccented) or "_"
            if safe in self.originals:
                safe = f"{base}_{len(self.originals)}"
            while safe in self.originals:
                safe += "_"
            self.safe_names[name], self.originals[safe] = safe, name
        return self.safe_names[name]

    def label(self, name: str) -> str:
        self.labels[safe := self._safe(name)] = None
        return safe

    def attribute(self, label: str, name: str, value: str) -> tuple[str, str]:
        """An attribute that is "true" is one of brat's flags, and has no value."""
        name, value = self._safe(name), "" if value == "true" else self._safe(value)
        labels, values = self.attributes[name]
        labels[self._safe(label)] = values[value] = None
        return name, value

    def reference(self, concept: str) -> str:
        return self._safe(concept, r"\s+")

    def files(self) -> dict[str, bytes]:
        changed = {safe: name for safe, name in self.originals.items() if safe != name}
        attributes = [
            f"{name}\tArg:{'|'.join(labels)}" + (f", Value:{'|'.join(filter(None, values))}" if any(values) else "")
            for name, (labels, values) in self.attributes.items()
        ]
        overlaps = "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>"
        annotation = ["[entities]", *self.labels, "[relations]", overlaps, "[events]", "[attributes]", *attributes]
        if changed:
            annotation.append(NAMES_COMMENT + msgspec.json.encode(changed).decode())
        shown = [
            f"{safe} | {' '.join(changed[safe].replace('|', '/').split())}" for safe in self.labels if safe in changed
        ]
        files = {"annotation.conf": annotation, "visual.conf": ["[labels]", *shown, "[drawing]"]}
        return {name: "\n".join([*lines, ""]).encode() for name, lines in files.items()}


def original_names(file: InputFile) -> dict[str, str]:
    """What each name in the folder was before an export made it fit for brat."""
    settings = file.beside("annotation.conf")
    return _names_in(settings.content()) if settings else {}


def _names_in(settings: bytes) -> dict[str, str]:
    line = settings.partition(NAMES_COMMENT.encode())[2].partition(b"\n")[0]
    try:
        return msgspec.json.decode(line, type=dict[str, str])
    except (msgspec.DecodeError, UnicodeDecodeError):
        return {}  # written by someone else


def read_labels(file: InputFile) -> list[Label]:
    """The entities and event triggers of an annotation.conf, with their attributes."""
    names, section = _names_in(file.content()), ""
    kinds: dict[str, str] = {}
    attributes: list[tuple[set[str], Attribute]] = []
    for line in map(str.strip, file.text().splitlines()):
        if line.startswith("["):
            section = line.strip("[]").lower()
        elif not re.match(r"\w", line):  # a comment, a macro, a rule, or a heading that cannot be chosen
            continue
        elif section in ("entities", "spans", "events"):
            kinds[line.split()[0]] = "<EVENT>" if section == "events" else "<ENTITY>"
        elif section == "attributes":
            name = line.split()[0]
            fields = {key: value.split("|") for key, value in re.findall(r"(Arg|Value):([^\s,]+)", line)}
            values = tuple(names.get(value, value) for value in fields.get("Value", ["true"]))
            attributes.append((set(fields.get("Arg", [])), Attribute(names.get(name, name), values)))
    return [
        Label(
            names.get(name, name),
            attributes=tuple(attribute for targets, attribute in attributes if targets & {name, kind, "<ANY>"}),
        )
        for name, kind in kinds.items()
    ]
