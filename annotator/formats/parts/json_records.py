"""The records of a JSON file: one a line, one after another, or in a list. None is read before it is needed."""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate, islice
from typing import IO, Any, BinaryIO

import msgspec
from msgspec import structs

from annotator.chunks import chunked
from annotator.errors import InputError
from annotator.formats.notices import Notices
from annotator.formats.parts import parquet_rows
from annotator.formats.reading import limits
from annotator.formats.reading.inputs import InputFile, RecordStream

_TOKEN = re.compile(r'"((?:[^"\\]|\\.)*+)"\s*(:\s*\[\s*(?:(?=[{"])|\[\s*(?="))|:)?|[\[\]{}]')
_STRING_OR_NAN = re.compile(rb'"(?:[^"\\]++|\\.?)*+"?|NaN')
_LIST_NAMES = {"documents", "documentos", "docs", "data", "datos", "records", "items", "rows", "examples", "results"}
_LIST_NAMES |= {"texts", "textos", "queries", "consultas", "sentences", "frases", "articles", "tasks", "corpus"}
_LIST_NAMES |= {"oraciones", "abstracts", "entries", "dataset", "samples", "train"}


def is_json_lines(head: str) -> bool:
    first = head.lstrip().partition("\n")[0].strip()
    return first.startswith("{") and first != "{" and not _wrapper(head) and not re.search(r"[,\[{:]$", first)


def _wrapper(head: str) -> str:
    """The field that lists the records, if the file is one object such as {"title": ..., "documents": [...]}."""
    if not head.lstrip().startswith("{") or re.match(r"\s*\{.*\}\s*\n\s*\{", head):
        return ""
    depth = 0
    for token in _TOKEN.finditer(head):
        name, after = token.groups("")
        if depth == 1 and after:
            if name in ("text", "texto"):
                break
            # spaCy's examples are pairs of a text and its entities.
            if "[" in after and (name in _LIST_NAMES or (name == "annotations" and after.count("[") == 2)):
                return name
        brackets = after if token[1] is not None else token[0]
        depth += sum(map(brackets.count, "[{")) - sum(map(brackets.count, "]}"))
    return ""


def numbered_lines(file: InputFile) -> Iterator[tuple[int, str]]:
    return ((number, line) for number, line in enumerate(file.lines(), 1) if not line.isspace())


def parse_json(file: InputFile, line: str, where: str) -> Any:
    try:
        return msgspec.json.decode(_without_nan(line.encode()))
    except msgspec.DecodeError as error:
        raise file.error(f"this is not valid JSON ({error}).", where) from error
    except RecursionError as error:
        raise file.error("it is nested too deeply.", where) from error


def _without_nan(data: bytes) -> bytes:
    """Python writes NaN, which is not JSON, for the empty cells of a pandas table."""
    return (
        _STRING_OR_NAN.sub(lambda match: b"null" if match[0] == b"NaN" else match[0], data) if b"NaN" in data else data
    )


def records(file: InputFile) -> tuple[str, Iterator[tuple[int, Any]]]:
    """The word for a place in this file, and its numbered records."""
    if parquet_rows.is_parquet(file):
        return "row", _parsed_rows(file)
    head = file.head()
    if is_json_lines(head):
        return "line", _parsed_lines(file)
    prefix = "item" if head.lstrip().startswith("[") else f"{name}.item" if (name := _wrapper(head)) else ""
    return "record", enumerate(items(file, prefix), 1)


def _parsed_rows(file: InputFile) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(parquet_rows.json_lines(file), 1):
        yield number, parse_json(file, line, f"row {number}")


def sample(file: InputFile) -> list[dict[str, Any]]:
    """The objects among the first few records, read quietly."""
    quiet = file.replace(notices=Notices(), options=structs.replace(file.options, skip_bad=True))
    return [record for _, record in islice(records(quiet)[1], 50) if isinstance(record, dict)]


def _parsed_lines(file: InputFile) -> Iterator[tuple[int, Any]]:
    for number, line in numbered_lines(file):
        try:
            yield number, parse_json(file, line, f"line {number}")
        except InputError as error:
            file.refuse(error)


def items(file: InputFile, prefix: str) -> Iterator[Any]:
    """The values at this ijson path."""
    import ijson

    count = 0
    try:
        with file.utf8() as stream:
            limited = _DepthLimit(stream, file)
            for item in ijson.items(limited, prefix, multiple_values=True, use_float=True):
                count, limited.since_record = count + 1, 0
                yield item
    except (ijson.JSONError, UnicodeDecodeError) as error:
        reason = " ".join(str(error).split("\\n")[0].split("\n")[0].removeprefix("b'").split())
        raise file.error(f"this is not valid JSON ({reason}).", f"record {count + 1}") from error


class _DepthLimit(RecordStream):
    """Refuses deep nesting before ijson sees it, since ijson's memory grows with the square of the depth."""

    STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")
    OTHERS = bytes(set(range(256)) - set(b"[{]}"))

    def __init__(self, stream: IO[bytes], file: InputFile) -> None:
        super().__init__(stream, file)
        self.depth, self.in_string, self.escape = 0, False, b""

    def read(self, size: int) -> bytes:
        chunk = super().read(size // 2)  # with room to grow, since ijson takes no more than it asked for
        if chunk.endswith((b"N", b"Na")):
            chunk += self.stream.read(2)
        context = b'"' * self.in_string + self.escape
        chunk = _without_nan(context + chunk)[len(context) :]
        plain = (self.escape + chunk).replace(b"\\\\", b"").replace(b'\\"', b"")
        self.escape = b"\\" if plain.endswith(b"\\") else b""
        parts = plain.split(b'"')
        steps = b"".join(parts[self.in_string :: 2]).translate(self.STEPS, self.OTHERS)
        depths = list(accumulate(memoryview(steps).cast("b"), initial=self.depth))
        self.depth, self.in_string = depths[-1], self.in_string == bool(len(parts) % 2)
        if max(depths) > 2 * limits.NESTING:
            raise self.file.error("it is nested too deeply.")
        return chunk


def plain_fields(records: Iterable[dict[str, Any]]) -> list[str]:
    """The names of the fields that hold neither a list nor an object."""
    return list(
        {name: None for record in records for name, value in record.items() if not isinstance(value, dict | list)}
    )


def scalar_text(value: Any) -> str:
    """A JSON value as the text of an id or an attribute."""
    if isinstance(value, dict | list):
        raise InputError("an id or an attribute must be a text or a number, not a list or an object.")
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()


def any_text(value: Any) -> str:
    """`scalar_text`, where a list or an object may stand as its JSON."""
    return msgspec.json.encode(value).decode() if isinstance(value, dict | list) else scalar_text(value)


def write_lines(records: Iterator[Any], out: BinaryIO) -> None:
    encode = msgspec.json.Encoder().encode_lines
    for some in chunked(records, 100):
        out.write(encode(some))


def write_list(records: Iterable[Any], out: BinaryIO) -> None:
    out.write(b"[")
    for index, record in enumerate(records):
        out.write((b",\n" if index else b"\n") + msgspec.json.encode(record))
    out.write(b"\n]\n")
