"""Plain text with one document a file. The text stays exactly as it is."""

from collections.abc import Iterator

from annotator.formats.inputs import InputFile
from annotator.text.document import Document
from annotator.text.sections import find_sections


def read(file: InputFile) -> Iterator[Document]:
    yield whole_document(file, file.text())


def whole_document(file: InputFile, text: str) -> Document:
    return Document(file.document_id, text, sections=find_sections(text))
