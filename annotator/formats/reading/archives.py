"""Lists the files of a folder or a zip. Only a gzip file is unpacked to disk, since readers look at its start twice."""

import gzip
import io
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from annotator.errors import InputError
from annotator.formats.reading import limits
from annotator.formats.reading.inputs import BLOCK_BYTES, InputFile

UNPACKED = "unpacked"  # what the copy of a gzip file is called
SYSTEM_FILE = re.compile(r"(^|/)(\.[^./]|~\$|__MACOSX/|Thumbs\.db$|desktop\.ini$)")


@contextmanager
def zip_faults(file: InputFile) -> Iterator[None]:
    """Turns the errors of a damaged zip or gzip file into an `InputError`."""
    try:
        yield
    except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise file.error(f"it is damaged, or packed in a way that cannot be read ({error}).") from error


def open_zip(file: InputFile) -> zipfile.ZipFile:
    """The zip, once it is known to unpack within the limits. Word and Excel files are zips too."""
    with zip_faults(file):
        try:
            archive = zipfile.ZipFile(file.location if isinstance(file.location, Path) else io.BytesIO(file.content()))
        except ValueError as error:
            raise zipfile.BadZipFile(error) from error
    members = archive.infolist()
    limit = limits.unpacked_bytes(file.size)
    try:
        limits.check_size(sum(member.file_size for member in members), limit, file.place, "unpacks to")
        if any(member.flag_bits & 1 for member in members):
            raise file.error("it is locked with a password. Save it without one.")
        if any(".." in re.split(r"[\\/]", member.filename) for member in members):
            raise file.error("it has a file whose path leads out of the zip.")
        if any(member.header_offset < 0 for member in members):
            raise file.error("it is damaged.")
    except InputError:
        archive.close()
        raise
    return archive


def list_files(given: InputFile, opened: ExitStack) -> list[InputFile]:
    """Every file of an input, also those inside zips, in natural order: 2.txt before 10.txt."""
    if isinstance(given.location, Path) and given.location.is_fifo():  # a pipe can be read only once
        copy = Path(opened.enter_context(TemporaryDirectory()), given.name.name)
        with given.open() as pipe, copy.open("wb") as out:
            shutil.copyfileobj(pipe, out)
        given = given.replace(location=copy)
    files: list[InputFile] = []
    unpacked = 0
    for file in _expanded(given.replace(name=PurePosixPath()) if _is_container(given) else given, opened, 0):
        files.append(file)
        if len(files) > limits.FILES:
            raise given.error(f"it holds more than the limit of {limits.FILES:,} files. Split it into parts.")
        if isinstance(file.location, zipfile.Path) or file.location.name == UNPACKED:
            unpacked += file.size
            limits.check_size(unpacked, limits.FILE_BYTES, given.place, "unpacks to over")
    return sorted(files, key=lambda file: natural_order(file.name))


def natural_order(name: PurePosixPath) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(name).casefold())


def _is_container(file: InputFile) -> bool:
    return file.location.is_dir() or file.location.name.lower().endswith(".zip")


def _gunzipped(file: InputFile, opened: ExitStack) -> InputFile:
    copy, limit = Path(opened.enter_context(TemporaryDirectory()), UNPACKED), limits.unpacked_bytes(file.size)
    with zip_faults(file), file.open() as packed, gzip.open(packed) as stream, copy.open("wb") as out:
        while out.write(stream.read(BLOCK_BYTES)):
            limits.check_size(out.tell(), limit, file.place, "unpacks to over")
    return file.replace(location=copy, name=file.name.with_suffix(""))


def _expanded(file: InputFile, opened: ExitStack, depth: int) -> Iterator[InputFile]:
    if not _is_container(file):
        yield _gunzipped(file, opened) if file.suffix == ".gz" else file
        return
    members: list[tuple[str, Path | zipfile.Path]]
    if isinstance(folder := file.location, Path) and folder.is_dir():
        members = [(path.relative_to(folder).as_posix(), path) for path in folder.rglob("*") if path.is_file()]
    else:
        depth += 1
        if depth > limits.ZIP_DEPTH:
            raise file.error(f"zips lie more than {limits.ZIP_DEPTH} deep inside each other. Unpack it first.")
        archive = opened.enter_context(open_zip(file))
        for member in archive.infolist():
            member.filename = member.filename.replace("\\", "/")  # as older Windows programs write them
        archive.NameToInfo = {member.filename: member for member in archive.infolist() if not member.is_dir()}
        members = [(name, zipfile.Path(archive, name)) for name in archive.NameToInfo]
    top = file.name.with_suffix("") if file.name.name else file.name
    for name, location in members:
        if PurePosixPath(name).name and not SYSTEM_FILE.search(name):
            inner = file.replace(location=location, name=top / name.lstrip("/"), place=f"{file.place}/{name}")
            try:
                yield from _expanded(inner, opened, depth)
            except InputError as error:
                file.refuse(error, "Files")
