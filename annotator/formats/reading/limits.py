"""Input past these limits is refused. All lie well above real use."""

from annotator.errors import InputError

MEGABYTE = 1_000_000
FILE_BYTES = 4000 * MEGABYTE  # one file, or all that a zip unpacks to
WHOLE_FILE_BYTES = 200 * MEGABYTE  # a file that cannot be streamed: PDF, Word, Excel, HTML, one document's XML
PACKING_RATIO = 200  # of a zip that unpacks to more than WHOLE_FILE_BYTES
FILES = 500_000
ZIP_DEPTH = 3
RECORD_BYTES = 100 * MEGABYTE  # one record of a JSON or XML file that is streamed
LINE_CHARACTERS = 50_000_000
DOCUMENT_CHARACTERS = 2_000_000
ID_CHARACTERS = 200
NESTING = 50
PDF_PAGES = 5000
SHEET_CELLS = 20_000_000


def unpacked_bytes(packed: int) -> int:
    """What a zip or a gzip file of this size may unpack to."""
    return min(FILE_BYTES, max(WHOLE_FILE_BYTES, packed * PACKING_RATIO))


def check_size(size: int, limit: int, place: str, verb: str = "has") -> None:
    if size > limit:
        raise InputError(
            f"it {verb} {size // MEGABYTE:,} MB, and the limit is {limit // MEGABYTE:,} MB. Split it into parts.",
            place=place,
        )
