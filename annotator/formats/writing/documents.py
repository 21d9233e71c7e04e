"""The way out for every writer: to a stream, a file, a folder or a zip."""

import re
import shutil
import unicodedata
import zipfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, BinaryIO

from annotator.errors import InputError
from annotator.formats.notices import Notices
from annotator.formats.parts.manifest import MANIFEST, encode_manifest, entry_for
from annotator.formats.registry import FORMATS, Format, find_format
from annotator.formats.writing.folder_writer import FolderWriter, Names
from annotator.formats.writing.losses import fitted
from annotator.formats.writing.outputs import check_new_folder, output_stream
from annotator.formats.writing.splits import Splits
from annotator.formats.writing.survey import with_scheme
from annotator.text.document import Document
from annotator.text.scheme import Scheme

Create = Callable[[str], AbstractContextManager[IO[bytes]]]  # opens a new file in the folder or zip
_ENDINGS = Counter(format.extension for format in FORMATS.values())
BY_ENDING = {one.extension: name for name, one in FORMATS.items() if one.writes and _ENDINGS[one.extension] == 1}
WINDOWS_DEVICE = re.compile(r"(?i)con|prn|aux|nul|(com|lpt)\d")


def extension_of(format: str, splits: Splits | None = None) -> str:
    """The ending of the file that `write` writes."""
    return ".zip" if splits else find_format(format, to_write=True).extension


def format_for(path: Path | None) -> str:
    """Where no format is given, it is JSON Lines unless the path's ending names another."""
    return BY_ENDING.get(path.suffix.lower() if path else "", "jsonl")


def write(
    documents: Iterable[Document],
    format: str,
    out: BinaryIO,
    notices: Notices,
    scheme: Scheme | None = None,
    splits: Splits | None = None,
    names: Names | None = None,
) -> None:
    """Writes one file, which is a zip for splits and for formats with several files. Spans carry label names."""
    chosen = find_format(format, to_write=True)
    if extension_of(format, splits) != ".zip":
        with with_scheme(documents, chosen, notices, scheme) as (documents, scheme):
            chosen.module.write(fitted(documents, chosen, notices), out, notices, scheme)
        return
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:

        def create(name: str) -> IO[bytes]:
            return archive.open(name, "w", force_zip64=not chosen.many_files)

        _write_files(documents, chosen, create, notices, scheme, splits, names)


def write_to(
    path: Path | None,
    documents: Iterable[Document],
    format: str,
    notices: Notices,
    scheme: Scheme | None = None,
    splits: Splits | None = None,
    names: Names | None = None,
) -> None:
    """`write` for commands: to standard output, a file or, if many files go to no .zip, a folder. All or nothing.

    With no `format`, the path's ending decides.
    """
    suffix = path.suffix.lower() if path else ""
    format = format or format_for(path)
    chosen = find_format(format, to_write=True)
    if suffix == ".zip" != extension_of(format, splits):
        raise InputError(f"{chosen.title} is one {chosen.extension} file, and no zip.", place=str(path))
    if suffix == chosen.set_ending != "" and not splits:  # the rows alone, without their card
        with output_stream(path) as out:
            chosen.module.Writer(scheme or Scheme(), notices).write(fitted(documents, chosen, notices), out)
        return
    if path is None or str(path) == "-" or suffix == ".zip" or extension_of(format, splits) != ".zip":
        with output_stream(path) as out:
            if out.isatty() and extension_of(format, splits) in (".zip", ".xlsx", ".spacy"):
                raise InputError("This is not text that the screen can show. Name a file or a folder with -o.")
            write(documents, format, out, notices, scheme, splits, names)
        return
    check_new_folder(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent) as draft:

        def create(name: str) -> IO[bytes]:
            Path(draft, name).parent.mkdir(parents=True, exist_ok=True)
            return Path(draft, name).open("wb")

        _write_files(documents, chosen, create, notices, scheme, splits, names)
        path.mkdir(exist_ok=True)
        for written in Path(draft).iterdir():
            shutil.move(written, path)


def _write_files(
    documents: Iterable[Document],
    format: Format,
    create: Create,
    notices: Notices,
    scheme: Scheme | None,
    splits: Splits | None,
    names: Names | None,
) -> None:
    with with_scheme(documents, format, notices, scheme) as (documents, scheme):
        documents = fitted(documents, format, notices)
        if format.set_ending:
            sets = splits.sets(documents, notices) if splits else [("train", documents)]
            _write_data_set(sets, format, create, notices, scheme)
            return
        for name, members in splits.sets(documents, notices) if splits else [("", documents)]:
            if format.many_files:
                writer = format.module.Writer(scheme, notices, names)
                _write_folder(members, format, create, f"{name}/".lstrip("/"), notices, writer)
            else:
                with create(name + format.extension) as out:
                    format.module.write(members, out, notices, scheme)


def _write_data_set(
    sets: Iterable[tuple[str, Iterable[Document]]], format: Format, create: Create, notices: Notices, scheme: Scheme
) -> None:
    writer, files = format.module.Writer(scheme, notices), {}
    for name, members in sets:
        files[name] = name + format.set_ending
        with create(files[name]) as out:
            writer.write(members, out)
    _put(create, "", writer.card(files))


def _put(create: Create, folder: str, files: dict[str, bytes]) -> None:
    for name, content in files.items():
        with create(folder + name) as out:
            out.write(content)


def _write_folder(
    documents: Iterable[Document], format: Format, create: Create, top: str, notices: Notices, writer: FolderWriter
) -> None:
    """A sub-folder an annotator, each complete with the format's settings."""
    stems, people = _FileNames(), _FileNames()
    manifests: dict[str, dict[str, Document]] = defaultdict(dict)
    copies: dict[tuple[str, str], int] = defaultdict(int)
    for document in documents:
        folder = f"{top}{people.of(document.annotator)}/" if document.annotator else top
        copies[folder, document.id] += 1
        stem = stems.of(document.id, copies[folder, document.id])
        _put(create, folder, writer.files(document, stem))
        entries = manifests[folder]
        if entry := entry_for(document, stem, format, notices):
            entries[stem] = entry
    settings = writer.settings()
    for folder, entries in (manifests or {top: {}}).items():
        _put(create, folder, settings | ({MANIFEST: encode_manifest(entries)} if entries else {}))


class _FileNames:
    """A name that is safe and unique on every system, and always the same for the same id."""

    def __init__(self) -> None:
        self.given: dict[tuple[str, int], str] = {}
        self.uses: dict[str, int] = {}

    def of(self, name: str, copy: int = 1) -> str:
        if (name, copy) not in self.given:
            safe = base = re.sub(r"[^\w.-]+", "_", unicodedata.normalize("NFC", name))[:60].strip(".") or "_"
            if WINDOWS_DEVICE.fullmatch(base.partition(".")[0]):
                safe = base = f"_{base}"
            while safe.casefold() in self.uses:
                self.uses[base.casefold()] += 1
                safe = f"{base}-{self.uses[base.casefold()]}"
            self.uses[safe.casefold()] = 1
            self.given[name, copy] = safe
        return self.given[name, copy]
