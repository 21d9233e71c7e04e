"""CSV and TSV."""

import codecs
import csv
from collections.abc import Iterable
from typing import BinaryIO

from annotator.formats.notices import Notices
from annotator.formats.tables import span_table
from annotator.formats.tables.rows import as_text_cell
from annotator.formats.tables.table_documents import columns, read
from annotator.text.document import Document
from annotator.text.scheme import Scheme

__all__ = ["columns", "read", "write"]


def write(documents: Iterable[Document], out: BinaryIO, notices: Notices, scheme: Scheme) -> None:
    write_rows(span_table.rows(documents, scheme), out)


def write_rows(rows: Iterable[Iterable[object]], out: BinaryIO) -> None:
    # Without the byte order mark, Excel takes UTF-8 for Windows-1252.
    csv.writer(codecs.getwriter("utf-8-sig")(out)).writerows(
        [as_text_cell(cell) if cell and isinstance(cell, str) else cell for cell in row] for row in rows
    )
