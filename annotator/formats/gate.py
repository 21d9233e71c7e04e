"""GATE XML: a file a document, and an annotation set an annotator."""

from collections.abc import Iterator

from annotator.formats.parts.category_cells import FIELD, categories_in, cell_of
from annotator.formats.parts.offsets import utf16
from annotator.formats.parts.safe_xml import DECLARATION, Element, escaped, root, tag, text_of
from annotator.formats.reading.checking import Quoted, checked_spans
from annotator.formats.reading.inputs import InputFile
from annotator.formats.writing.folder_writer import FolderWriter
from annotator.formats.writing.tokens import span_edges
from annotator.text.annotations import distinct
from annotator.text.document import Document
from annotator.text.span import Span

MARKUP_SET = "Original markups"  # the HTML or XML tags of the file that GATE loaded
MACHINE_TYPES = {"Token", "SpaceToken", "Sentence", "Split", "Lookup"}
CONCEPT = "concept"


def read(file: InputFile) -> Iterator[Document]:
    top = root(file)
    if (body := top.find("TextWithNodes")) is None:
        raise file.error("this is no GATE document: it has no TextWithNodes.")
    parts, nodes = [body.text or ""], {}
    position = len(parts[0])
    for node in body:
        nodes[node.get("id")] = position
        parts.append(node.tail or "")
        position += len(parts[-1])
    meta = {name: value for each in top.iterchildren("GateDocumentFeatures") for name, value in _features(each).items()}
    categories = distinct(categories_in(meta.pop(FIELD, "")))
    document = Document(file.document_id, "".join(parts), meta=meta, categories=categories)
    file.note("GATE's relations left out", count=len(top.findall("RelationSet/Relation")))
    copies = []
    for group in top.iterchildren("AnnotationSet"):
        name, annotations = group.get("Name", ""), group.findall("Annotation")
        where = f"set {name}" if name else "default set"
        if name == MARKUP_SET != file.options.annotator:
            file.note("Tags of the original markup left out", where, len(annotations))
            continue
        kept = annotations
        if {"Token", "SpaceToken"} <= {annotation.get("Type") for annotation in annotations}:
            kept = [annotation for annotation in annotations if annotation.get("Type") not in MACHINE_TYPES]
            file.note("Tokens, sentences and look-ups left out", where, len(annotations) - len(kept))
        # A named set that is empty says that its annotator found nothing.
        if kept or (name and not annotations):
            spans = checked_spans(file, where, "", document.text, [_span(each, nodes, file) for each in kept])
            copies.append(document.replace(spans=spans, annotator=name))
    yield from copies or [document]


def _features(element: Element) -> dict[str, str]:
    return {text_of(each.find("Name")): text_of(each.find("Value")) for each in element.iterchildren("Feature")}


def _span(annotation: Element, nodes: dict[str, int], file: InputFile) -> Quoted:
    start, end = annotation.get("StartNode"), annotation.get("EndNode")
    if start not in nodes or end not in nodes:
        raise file.error(f"the nodes {start} and {end} are not both in the text.", f"line {annotation.sourceline}")
    features = _features(annotation)
    concept = features.pop(CONCEPT, "")
    return Span(nodes[start], nodes[end], annotation.get("Type", ""), (), features, concept), None


class Writer(FolderWriter):
    def files(self, document: Document, stem: str) -> dict[str, bytes]:
        text, units = document.text, utf16(document.text).to_units
        edges = sorted({0, len(text), *span_edges(document)})
        body = "".join(
            f'<Node id="{units(start)}"/>{escaped(text[start:end])}'
            for start, end in zip(edges, [*edges[1:], None], strict=True)
        )
        annotations = "".join(
            tag(
                "Annotation",
                _written(span.attributes | ({CONCEPT: span.concept} if span.concept else {})),
                Id=number,
                Type=span.label,
                StartNode=units(span.start),
                EndNode=units(span.end),
            )
            + "\n"
            for number, span in enumerate(document.spans)
        )
        sets = tag("AnnotationSet", annotations)
        if document.annotator:
            sets = tag("AnnotationSet") + tag("AnnotationSet", annotations, Name=document.annotator)
        features = _written({FIELD: cell_of(document.categories)}) if document.categories else ""
        content = f"\n{tag('GateDocumentFeatures', features)}\n{tag('TextWithNodes', body)}\n{sets}\n"
        return {f"{stem}.xml": (DECLARATION + tag("GateDocument", content, version=3)).encode()}


def _written(features: dict[str, str]) -> str:
    string = "java.lang.String"
    return "".join(
        tag("Feature", tag("Name", escaped(name), className=string) + tag("Value", escaped(value), className=string))
        for name, value in features.items()
    )
