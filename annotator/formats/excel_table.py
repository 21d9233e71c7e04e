"""Excel and OpenDocument spreadsheets."""

from collections.abc import Iterable
from typing import BinaryIO

from annotator.errors import InputError
from annotator.formats.notices import Notices
from annotator.formats.tables import span_table
from annotator.formats.tables.table_documents import columns, read
from annotator.text.document import Document
from annotator.text.scheme import Scheme

__all__ = ["columns", "read", "write"]
EXCEL_ROWS = 1_048_576
EXCEL_CELL_CHARACTERS = 32_767


def write(documents: Iterable[Document], out: BinaryIO, notices: Notices, scheme: Scheme) -> None:
    from xlsxwriter import Workbook

    with Workbook(out, {"constant_memory": True, "use_zip64": True}) as workbook:
        sheet = workbook.add_worksheet("spans")
        sheet.freeze_panes(1, 0)
        sheet.set_row(0, None, workbook.add_format({"bold": True}))
        for name, width in (("label", 22), ("quote", 36), ("text", 80)):
            sheet.set_column(span_table.HEADER.index(name), span_table.HEADER.index(name), width)
        for number, row in enumerate(span_table.rows(documents, scheme)):
            if number == EXCEL_ROWS:
                raise InputError(f"Excel holds at most {EXCEL_ROWS:,} rows. Choose CSV.")
            for index, cell in enumerate(row):
                if not isinstance(cell, str):
                    sheet.write_number(number, index, cell)
                elif len(cell) > EXCEL_CELL_CHARACTERS:
                    cause = (
                        f"an Excel cell holds at most {EXCEL_CELL_CHARACTERS:,} characters. Choose CSV, or sentences."
                    )
                    raise InputError(cause, place=f"document {row[0]}")
                elif cell:
                    sheet.write_string(number, index, cell)
