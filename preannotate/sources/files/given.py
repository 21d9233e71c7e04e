"""What each reader of dictionary files is handed."""

from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property

from annotator.formats.reading.inputs import InputFile
from annotator.formats.tables.workbooks import is_workbook


@dataclass
class Given:
    """One file of a dictionary, and what came with it."""

    file: InputFile
    together: Sequence[InputFile]
    label: str  # for all its terms, if one was chosen
    language: str

    @cached_property
    def head(self) -> str:
        return "" if is_workbook(self.file) else self.file.head().lstrip()


def called(pattern: str, files: Sequence[InputFile]) -> list[InputFile]:
    """The files whose names fit this shell pattern, in any letter case."""
    return [file for file in files if fnmatchcase(file.name.name.upper(), pattern.upper())]
