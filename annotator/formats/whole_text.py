"""Plain text with one document a file. It stays exactly as it is, unless it is an SPC or a leaflet."""

from collections.abc import Iterator

from annotator.formats.reading.checking import check_length
from annotator.formats.reading.inputs import InputFile
from annotator.text.cleaning import clean_pages
from annotator.text.document import Document
from annotator.text.sections import find_sections, is_product_information


def read(file: InputFile) -> Iterator[Document]:
    document = whole_document(file, file.text())
    yield whole_document(file, clean_pages(document.text)) if is_product_information(document.sections) else document


def whole_document(file: InputFile, text: str) -> Document:
    """The one document of a file, with its sections."""
    check_length(len(text), file)
    return Document(file.document_id, text, sections=find_sections(text))
