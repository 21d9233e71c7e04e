import io
import json
import zipfile

from annotator import formats
from annotator.formats import Notices, ReadOptions
from annotator.formats.registry import Holds
from annotator.text.document import Document

TITLE = "1|t|Cisplatin for ovarian and peritoneal cancer.\n1|a|TP53 V600E in mice with fits.\n"
BC5CDR = TITLE + (
    "1\t0\t9\tCisplatin\tChemical\tD002945\n"
    "1\t14\t43\tovarian and peritoneal cancer\tDisease\tD010051|D010534\tovarian cancer|peritoneal cancer\n"
    "1\t45\t49\tTP53\tGene\t7157;22059\n"
    "1\t50\t55\tV600E\tSequenceVariant\tp|SUB|V|600|E\n"
    "1\t59\t63\tmice\tSpecies\t10090\n"
    "1\t69\t73\tfits\tDisease\t-1\n"
    "1\tAssociation\tp|SUB|V|600|E\t7157\n"
    "1\tCID\tD002945\tD010534\n\n"
)


def save(folder, name, content):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def zipped(files):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return out.getvalue()


def load(path, **options):
    """The documents, and the notices as one text."""
    notices = Notices()
    return list(formats.read(path, ReadOptions(**options), notices)), "\n".join(notices.lines())


def export(folder, documents, format, **options):
    """The file written, and the notices as one text."""
    notices, path = Notices(), folder / f"export{formats.extension_of(format, options.get('splits'))}"
    formats.write_to(path, documents, format, notices, **options)
    return path, "\n".join(notices.lines())


def held(document, holds):
    """The document without what the format says that it cannot hold."""
    spans = tuple(
        span.replace(
            attributes=span.attributes if Holds.ATTRIBUTES in holds else {},
            concept=span.concept if Holds.CONCEPTS in holds else "",
            parts=span.parts if Holds.PARTS in holds else (),
            source=span.source if Holds.ORIGINS in holds else "",
        )
        for span in document.spans
    )
    annotations = document.annotations if Holds.OTHER_ORIGINS in holds else document.annotations.bare()
    document = document.annotated(annotations).replace(spans=spans)
    return document if Holds.META in holds else Document(document.id, document.text).annotated(document.annotations)


def texts(path):
    return [document.text for document in load(path)[0]]


def quotes(document):
    return [(span.quote(document.text), span.label) for span in document.spans]


def links(document):
    """Each relation as (the words or concept at its head, its label, the same for its tail)."""
    words = {span.key: span.quote(document.text) for span in document.spans}
    return {(words.get(one.head, one.head), one.label, words.get(one.tail, one.tail)) for one in document.relations}


def categories(documents):
    return [[category.label for category in document.categories] for document in documents]


def declared(path, **options):
    """What an input says of its labels, by name."""
    notices = Notices()
    list(formats.read(path, ReadOptions(**options), notices))
    return {label.name: label for label in notices.labels.values()}


def json_lines(folder, *records):
    return save(folder, "a.jsonl", "\n".join(map(json.dumps, records)))


def pdf(pages, picture=False):
    """A PDF in 10-point Helvetica. A page is a list of (x, y, text)."""
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"",
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    ]
    for page in pages:
        drawing = b"".join(
            b"BT/F 10 Tf %d %d Td<%s>Tj ET\n" % (x, y, text.encode("cp1252").hex().encode()) for x, y, text in page
        )
        if picture and not page:
            drawing = b"q 595 0 0 842 0 0 cm BI/W 1/H 1/CS/G/BPC 8 ID x EI Q"
        objects.append(b"<</Length %d>>stream\n%s\nendstream" % (len(drawing), drawing))
        objects.append(
            b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R>>"
            % len(objects)
        )
    kids = b" ".join(b"%d 0 R" % number for number in range(5, len(objects) + 1, 2))
    objects[1] = b"<</Type/Pages/Count %d/Kids[%s]>>" % (len(pages), kids)
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % pair for pair in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R>>\n%%EOF"


def parquet(records, **notes):
    from arro3.io import infer_json_schema, read_json, write_parquet

    lines = "\n".join(map(json.dumps, records)).encode()
    schema = infer_json_schema(io.BytesIO(lines)).with_metadata(notes)
    write_parquet(read_json(io.BytesIO(lines), schema), out := io.BytesIO())
    return out.getvalue()
