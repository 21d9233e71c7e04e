"""UIMA CAS from INCEpTION and WebAnno, as XMI or JSON. Offsets count UTF-16 units.

Files often come without their type system, which dkpro-cassis needs, so the annotations are read as they stand.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import msgspec

from annotator.errors import InputError
from annotator.formats.notices import RELATIONS
from annotator.formats.parts.json_records import parse_json, scalar_text
from annotator.formats.parts.offsets import utf16
from annotator.formats.parts.safe_xml import DECLARATION, root, tag, text_of
from annotator.formats.reading.checking import Quoted, checked_spans, from_utf16
from annotator.formats.reading.inputs import InputFile, whole_number
from annotator.formats.writing.folder_writer import FolderWriter
from annotator.text.document import Document
from annotator.text.span import Span

NER_PACKAGE = "de.tudarmstadt.ukp.dkpro.core.api.ner.type"
GRAMMAR = re.compile(r"\.api\.(segmentation|lexmorph|syntax|structure)\.")
ABOUT_THE_FILE = re.compile(
    r"\.api\.metadata\.|\.DocumentAnnotation$|\.clarin\.webanno\.|\.inception\.|org\.dkpro\.core\.api\.(xml|pdf)"
)
LABEL_FEATURES = ("label", "value", "category", "tag", "type")
CONCEPT_FEATURES = ("identifier", "entityID", "iri")
OWN_ATTRIBUTES = "forelabelAttributes"
Structure = tuple[str, dict[str, str]]  # a type's full name, and its features


def read(file: InputFile) -> Iterator[Document]:
    is_json = file.suffix != ".xmi" and file.head().lstrip().startswith("{")
    structures = list(_from_json(file) if is_json else _from_xmi(file))
    sofas = [features for kind, features in structures if kind == "uima.cas.Sofa" and "sofaString" in features]
    if not sofas:
        raise file.error("this CAS holds no text.")
    sofa = next((sofa for sofa in sofas if sofa.get("sofaID") == "_InitialView"), sofas[0])
    links = {features.get("%ID") for _, features in structures if "target" in features and "begin" not in features}
    file.note(RELATIONS, count=len(links))
    layers: dict[str, list[tuple[Span, dict[str, str]]]] = defaultdict(list)
    meta: dict[str, str] = {}
    for kind, features in structures:
        if "sofa" not in features or "end" not in features or ABOUT_THE_FILE.search(kind):
            continue
        if GRAMMAR.search(kind):
            file.note("Tokens, sentences and grammar left out")
        elif "Governor" in features:
            file.note(RELATIONS)
        elif features["sofa"] != sofa.get("%ID"):
            file.note("Annotations left out because they are on another view of the text")
        else:
            start, end = whole_number(features.get("begin", "0"), "a begin"), whole_number(features["end"], "an end")
            own = {
                name: value
                for name, value in features.items()
                if name not in ("%ID", "sofa", "begin", "end")
                and value
                and not (value.split() and set(value.split()) <= links)
            }
            if end == 0:  # a layer for the whole document
                meta |= own
            else:
                layers[kind].append((Span(start, end, kind.rpartition(".")[2]), own))
    text = sofa["sofaString"]
    quoted = [each for kind, layer in layers.items() for each in _labelled(kind, layer)]
    yield Document(
        file.document_id, text, checked_spans(file, "", file.document_id, text, from_utf16(text, quoted)), meta
    )


def _labelled(kind: str, layer: list[tuple[Span, dict[str, str]]]) -> Iterator[Quoted]:
    """The label is a layer's name, unless a feature clearly holds it: a date's "value" is no label."""
    used = {name for _, features in layer for name in features} - {*CONCEPT_FEATURES}
    holder = "value" if kind.startswith(NER_PACKAGE) else "label" if "label" in used else ""
    if not holder and len(used) == 1 and used <= {*LABEL_FEATURES}:
        [holder] = used
    for span, features in layer:
        label = features.pop(holder, span.label)
        concept = next((features.pop(name) for name in CONCEPT_FEATURES if name in features), "")
        try:
            attributes = msgspec.json.decode(features.pop(OWN_ATTRIBUTES, "{}"), type=dict[str, str])
        except msgspec.DecodeError as error:
            raise InputError(f"the feature {OWN_ATTRIBUTES} is damaged: {error}.") from error
        yield span.replace(label=label, concept=concept, attributes=features | attributes), None


def _from_xmi(file: InputFile) -> Iterator[Structure]:
    for element in root(file).iterchildren("*"):
        package, _, name = element.tag.rpartition("}")
        package = package.removeprefix("{http:///").removesuffix(".ecore").replace("/", ".")
        features = {"%ID" if key.endswith("}id") else key: value for key, value in element.items()}
        for child in element.iterchildren("*"):  # the values of a list
            features[child.tag] = "|".join(filter(None, [features.get(child.tag), text_of(child)]))
        yield f"{package}.{name}", features


def _from_json(file: InputFile) -> Iterator[Structure]:
    cas = parse_json(file, file.text(), "")
    found = cas.get("%FEATURE_STRUCTURES", [])
    if isinstance(found, dict):
        found = [{"%ID": key} | value for key, value in found.items() if isinstance(value, dict)]
    try:
        structures = msgspec.convert(found, list[dict[str, Any]])
    except msgspec.ValidationError as error:
        raise file.error(f"its feature structures cannot be read: {error}.") from error
    for structure in structures:
        kind = str(structure.pop("%TYPE", ""))
        kept = {
            name.lstrip("@"): scalar_text(value)
            for name, value in structure.items()
            if isinstance(value, str | int | float) and (name[:1] != "@" or name in ("@sofa", "@Governor", "@target"))
        }
        yield kind, kept


class Writer(FolderWriter):
    """Spans go to the named entity layer, which every INCEpTION project can have."""

    def files(self, document: Document, stem: str) -> dict[str, bytes]:
        counting, lines = utf16(document.text), [tag("cas:NULL", **{"xmi:id": "0"})]
        numbers = range(2, len(document.spans) + 2)
        for number, span in zip(numbers, map(counting.written, document.spans), strict=True):
            features = {"xmi:id": str(number), "value": span.label}
            features |= {"identifier": span.concept} if span.concept else {}
            features |= {OWN_ATTRIBUTES: msgspec.json.encode(span.attributes).decode()} if span.attributes else {}
            lines.append(tag("ner:NamedEntity", "", sofa=1, begin=span.start, end=span.end, **features))
        sofa = {
            "xmi:id": "1",
            "sofaNum": "1",
            "sofaID": "_InitialView",
            "mimeType": "text",
            "sofaString": document.text,
        }
        lines += [tag("cas:Sofa", **sofa), tag("cas:View", sofa=1, members=" ".join(map(str, numbers)))]
        namespaces = {
            "xmlns:xmi": "http://www.omg.org/XMI",
            "xmlns:cas": "http:///uima/cas.ecore",
            "xmlns:ner": f"http:///{NER_PACKAGE.replace('.', '/')}.ecore",
            "xmi:version": "2.0",
        }
        return {f"{stem}.xmi": (DECLARATION + tag("xmi:XMI", "\n".join(["", *lines, ""]), **namespaces)).encode()}

    def settings(self) -> dict[str, bytes]:
        features = "".join(
            tag("featureDescription", tag("name", name) + tag("rangeTypeName", "uima.cas.String"))
            for name in ("value", "identifier", OWN_ATTRIBUTES)
        )
        entity = tag("name", f"{NER_PACKAGE}.NamedEntity") + tag("supertypeName", "uima.tcas.Annotation")
        types = tag("types", tag("typeDescription", entity + tag("features", features)))
        system = tag("typeSystemDescription", types, xmlns="http://uima.apache.org/resourceSpecifier")
        return {"TypeSystem.xml": (DECLARATION + system).encode()}
