"""UIMA CAS from INCEpTION and WebAnno, as XMI or JSON. Offsets count UTF-16 units.

Files often come without their type system, which dkpro-cassis needs, so the annotations are read as they stand.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

import msgspec

from annotator.errors import InputError
from annotator.formats.parts.cas_layers import (
    LABEL_FEATURES,
    NO_GROUP,
    Slots,
    about_the_document,
    content_of,
    relation_in,
)
from annotator.formats.parts.cas_structures import Structure, structures_in
from annotator.formats.parts.offsets import utf16
from annotator.formats.parts.safe_xml import DECLARATION, tag
from annotator.formats.reading.checking import Quoted, from_utf16
from annotator.formats.reading.inputs import InputFile, whole_number
from annotator.formats.reading.relations import END_MISSING, Link, checked_annotations
from annotator.formats.writing.folder_writer import FolderWriter
from annotator.formats.writing.relations import written_links
from annotator.text.concepts import as_addresses
from annotator.text.document import Document
from annotator.text.span import Span

NER_PACKAGE = "de.tudarmstadt.ukp.dkpro.core.api.ner.type"
GRAMMAR = re.compile(r"\.api\.(segmentation|lexmorph|syntax|structure)\.")
ABOUT_THE_FILE = re.compile(
    r"\.api\.metadata\.|\.DocumentAnnotation$|\.clarin\.webanno\.|\.inception\.|org\.dkpro\.core\.api\.(xml|pdf)"
)
CONCEPT_FEATURES = ("identifier", "entityID", "iri")
OWN_ATTRIBUTES = "forelabelAttributes"
CUSTOM_PACKAGE = "webanno.custom"  # where INCEpTION keeps the layers that a project adds


def read(file: InputFile) -> Iterator[Document]:
    structures = structures_in(file)
    sofas = [one for one in structures if one.kind == "uima.cas.Sofa" and "sofaString" in one.features]
    if not sofas:
        raise file.error("this CAS holds no text.")
    sofa = next((sofa for sofa in sofas if sofa.features.get("sofaID") == "_InitialView"), sofas[0])
    layers: dict[str, list[Structure]] = defaultdict(list)
    relations, whole = [], []
    meta: dict[str, str] = {}
    for structure in structures:
        kind, features = structure.kind, structure.features
        if "sofa" not in features or kind.startswith("uima.cas.") or ABOUT_THE_FILE.search(kind):
            continue
        if GRAMMAR.search(kind):
            file.note("Tokens, sentences and grammar left out")
        elif features["sofa"] != sofa.id:
            file.note("Annotations left out because they are on another view of the text")
        elif "Governor" in features or "Dependent" in features:
            relations.append(structure)
        elif "end" not in features:
            whole += [] if "first" in features else [structure]  # a chain's start says nothing of its own
        elif whole_number(features["end"], "an end") == 0:  # a span layer that is used for metadata
            meta |= content_of(structure)
        else:
            layers[kind].append(structure)
    slots, text = Slots(structures), sofa.features["sofaString"]
    places = {one.id: place for place, one in enumerate(chain.from_iterable(layers.values())) if one.id}
    quoted, links = list[Quoted](), [relation_in(one, places, file) for one in relations]
    for layer in layers.values():
        contents = list(map(content_of, layer))
        for one, content in zip(layer, contents, strict=True):
            links += [Link(role, places.get(one.id), places.get(to)) for role, to in slots.popped(one, content)]
        quoted += _labelled(layer, contents)
    file.note(END_MISSING, count=len(slots.unused))
    others = sum("arg1" in one.features and "sofa" not in one.features for one in structures)  # as cTAKES has them
    file.note("Relations left out because they have no Governor and Dependent", count=others)
    categories, more = about_the_document(whole, file)
    annotations = checked_annotations(file, "", file.document_id, text, from_utf16(text, quoted), links, categories)
    yield Document(file.document_id, text, meta=meta | more).annotated(annotations)


def _labelled(layer: list[Structure], contents: list[dict[str, str]]) -> Iterator[Quoted]:
    """The label is a layer's name, unless a feature clearly holds it: a date's "value" is no label."""
    used = {name for features in contents for name in features} - {*CONCEPT_FEATURES}
    holder = "value" if layer[0].kind.startswith(NER_PACKAGE) else "label" if "label" in used else ""
    if not holder and len(used) == 1 and used <= {*LABEL_FEATURES}:
        [holder] = used
    for structure, features in zip(layer, contents, strict=True):
        start = whole_number(structure.features.get("begin", "0"), "a begin")
        end, label = whole_number(structure.features["end"], "an end"), features.pop(holder, structure.name)
        concept = next((features.pop(name) for name in CONCEPT_FEATURES if name in features), "")
        try:
            attributes = msgspec.json.decode(features.pop(OWN_ATTRIBUTES, "{}"), type=dict[str, str])
        except msgspec.DecodeError as error:
            raise InputError(f"the feature {OWN_ATTRIBUTES} is damaged: {error}.") from error
        yield Span(start, end, label, (), features | attributes, concept), None


class Writer(FolderWriter):
    """Spans go to the named entity layer, which every INCEpTION project can have. Two more hold the rest."""

    has_relations = has_categories = False

    def files(self, document: Document, stem: str) -> dict[str, bytes]:
        counting, lines = utf16(document.text), [tag("cas:NULL", **{"xmi:id": "0"})]
        spans = list(enumerate(map(counting.written, document.spans), 2))
        for number, span in spans:
            features = {"xmi:id": str(number), "value": span.label}
            features |= {"identifier": as_addresses(span.concept)} if span.concept else {}
            features |= {OWN_ATTRIBUTES: msgspec.json.encode(span.attributes).decode()} if span.attributes else {}
            lines.append(tag("ner:NamedEntity", "", sofa=1, begin=span.start, end=span.end, **features))
        if document.relations:
            self.has_relations = True
            written = dict(zip((span.key for span in document.spans), spans, strict=True))
            for label, (head, _), (tail, span) in written_links(document, written, self.notices):
                ends = {
                    "xmi:id": len(lines) + 1,
                    "sofa": 1,
                    "begin": span.start,
                    "end": span.end,
                }  # as INCEpTION has them
                lines.append(tag("custom:Relation", "", **ends, Governor=head, Dependent=tail, label=label))
        for category in document.categories:
            self.has_categories = True
            lines.append(tag(f"custom:{NO_GROUP}", "", **{"xmi:id": len(lines) + 1}, sofa=1, label=category.label))
        numbers = range(2, len(lines) + 1)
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
        if document.relations or document.categories:
            namespaces["xmlns:custom"] = f"http:///{CUSTOM_PACKAGE.replace('.', '/')}.ecore"
        return {f"{stem}.xmi": (DECLARATION + tag("xmi:XMI", "\n".join(["", *lines, ""]), **namespaces)).encode()}

    def settings(self) -> dict[str, bytes]:
        entity, string = f"{NER_PACKAGE}.NamedEntity", "uima.cas.String"
        types = _type(entity, "uima.tcas.Annotation", value=string, identifier=string, **{OWN_ATTRIBUTES: string})
        if self.has_relations:
            relation = f"{CUSTOM_PACKAGE}.Relation"
            types += _type(relation, "uima.tcas.Annotation", Dependent=entity, Governor=entity, label=string)
        if self.has_categories:
            types += _type(f"{CUSTOM_PACKAGE}.{NO_GROUP}", "uima.cas.AnnotationBase", label=string)
        system = tag("typeSystemDescription", tag("types", types), xmlns="http://uima.apache.org/resourceSpecifier")
        return {"TypeSystem.xml": (DECLARATION + system).encode()}


def _type(name: str, supertype: str, **ranges: str) -> str:
    features = (tag("featureDescription", tag("name", one) + tag("rangeTypeName", of)) for one, of in ranges.items())
    return tag(
        "typeDescription", tag("name", name) + tag("supertypeName", supertype) + tag("features", "".join(features))
    )
