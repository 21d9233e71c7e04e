"""The sheets of Excel and OpenDocument files."""

import datetime
import io
import re
from collections.abc import Iterator
from typing import Any

from annotator.formats.reading import limits
from annotator.formats.reading.archives import open_zip
from annotator.formats.reading.inputs import BLOCK_BYTES, InputFile

ZIP_MARK, OLD_EXCEL_MARK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_FILLED_CELL = re.compile(rb'\br="([A-Z]{1,9})(\d{1,12})"[^<>]*(?<!/)>')


def is_workbook(file: InputFile) -> bool:
    return file.start(4) in (ZIP_MARK, OLD_EXCEL_MARK)


def sheets(file: InputFile) -> Iterator[tuple[str, Iterator[tuple[int, list[str]]]]]:
    """Each visible one's name and numbered rows."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    if file.start(4) == ZIP_MARK:
        _check_extent(file)
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(file.content()))
        for about in workbook.sheets_metadata:
            if about.visible != SheetVisibleEnum.Visible:
                file.note("Hidden sheets left out", f"sheet {about.name}")
                continue
            sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
            if sheet.start:
                yield about.name, enumerate(([*map(_shown, row)] for row in sheet.iter_rows()), 1)
    except CalamineError as error:
        raise file.error(f"this is no spreadsheet, or it is damaged or locked with a password ({error}).") from error


def _check_extent(file: InputFile) -> None:
    """The reader keeps every cell up to the farthest, so one stray value could take all the memory."""
    with open_zip(file) as archive:
        for member in archive.infolist():
            if not re.search(r"(?i)(sheet[^/]*|strings)\.xml$", member.filename):
                continue
            limits.check_size(member.file_size, 5 * limits.WHOLE_FILE_BYTES, file.place, "unpacks to")
            widest, last = b"A", 1
            with archive.open(member) as stream:
                while block := stream.read(BLOCK_BYTES) + stream.readline(1000):
                    if cells := _FILLED_CELL.findall(block):
                        widest = max({widest, *(column for column, _ in cells)}, key=lambda name: (len(name), name))
                        last = max(last, *(int(row) for _, row in cells))
            if last * sum((letter - 64) * 26**place for place, letter in enumerate(widest[::-1])) > limits.SHEET_CELLS:
                cause = f"a sheet reaches to {widest.decode()}{last}, over the limit of {limits.SHEET_CELLS:,} cells."
                raise file.error(f"{cause} Delete any stray cell, or save it as CSV.")


def _shown(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return value.isoformat() if isinstance(value, datetime.date | datetime.time) else str(value)
