"""Formats with a file a document have no room for metadata, and not every id is a file name. A small file in each
folder keeps both, so that such an export reads back whole. Other tools ignore it."""

import msgspec

from annotator.formats.reading.inputs import InputFile
from annotator.text.annotations import NOTHING
from annotator.text.document import Document

MANIFEST = "documents.forelabel"


def entry_for(document: Document, stem: str) -> Document | None:
    """What the manifest must keep of a document, if its file's name does not say it all."""
    entry = document.annotated(NOTHING, text="")
    return None if entry == Document(stem, "") else entry


def encode_manifest(entries: dict[str, Document]) -> bytes:
    return msgspec.json.encode(entries)


def entry_of(file: InputFile) -> Document | None:
    """What the folder's manifest keeps of this file's document."""
    return file.once_a_folder(_read).get(file.name.stem.removesuffix(".txt.knowtator"))


def _read(neighbour: InputFile) -> dict[str, Document]:
    if (file := neighbour.beside(MANIFEST)) is None:
        return {}
    try:
        return msgspec.json.decode(file.content(), type=dict[str, Document])
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise file.error(f"it is damaged ({error}). Delete it to read the documents without their metadata.") from error
