"""`read` and `write`, which together are `forelabel convert`."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Literal

from annotator import formats
from annotator.formats.reading.schemes import read_scheme
from annotator.formats.registry import Holds, find_format
from annotator.formats.writing.documents import format_for
from annotator.text import Document, Scheme
from annotator.text.sentences import split_documents
from forelabel.library.documents import AnyPath, Documents, Source, choose, documents_in, existing, warn
from metrics.measures.labelled import settled


def read(
    path: AnyPath,
    *,
    format: str = "",
    encoding: str = "",
    text_column: str = "",
    id_column: str = "",
    category_columns: Sequence[str] = (),
    only_annotator: str = "",
    skip_bad: bool = False,
    split: Literal["", "sentences"] = "",
    language: Literal["", "en", "es"] = "",
) -> Documents:
    """The documents of a file, a folder or a zip, with their annotations.

    Args:
        path: In any format that Forelabel reads.
        format: Its name, such as "brat", if it is not recognised.
        encoding: Such as "windows-1250", if the one that is found is wrong.
        text_column: The column or JSON field that holds the text, if it is not found.
        id_column: The same for the id. "-" numbers the documents.
        category_columns: Those whose values are the documents' categories.
        only_annotator: Takes one person's work from an input that has several.
        skip_bad: Reports and leaves out what cannot be read, instead of raising `InputError`.
        split: "sentences" makes each sentence a document.
        language: For `split`. It is guessed if not given.
    """
    choose("split", split, ("", "sentences"))
    choose("language", language, ("", "en", "es"))
    options = formats.ReadOptions(
        format, text_column, id_column, only_annotator, skip_bad, several(category_columns), encoding
    )
    notices = formats.Notices()
    documents = Documents(read_stream(existing(path), options, notices, split, language), notices)
    warn(notices.lines())
    return documents


def write(documents: Source, path: AnyPath, to: str = "", *, splits: str = "", seed: int = 1) -> None:
    """Writes documents, all or nothing. Whatever the format cannot hold is counted in a `Notice`.

    Args:
        documents: `Document`s, texts, or the path of a file of them.
        path: A file, which is replaced. A format with several files goes to a .zip, or to a new folder.
        to: The format's name. By default JSON Lines, unless the path's ending names another.
        splits: The shares of train, dev and test sets, such as "80/10/10".
        seed: For `splits`.
    """
    notices = formats.Notices()
    write_stream(documents_in(documents, notices), Path(path).expanduser(), to, notices, splits, seed)
    warn(notices.lines())


def read_stream(
    path: Path, options: formats.ReadOptions, notices: formats.Notices, split: str = "", language: str = ""
) -> Iterator[Document]:
    documents = formats.read(path, options, notices)
    return (each for _, sentences in split_documents(documents, language) for each in sentences) if split else documents


def write_stream(
    documents: Iterable[Document], path: Path | None, to: str, notices: formats.Notices, splits: str = "", seed: int = 1
) -> None:
    sets = formats.Splits.parse(splits, seed) if splits else None
    target = find_format(to or format_for(path), to_write=True)
    if sets or target.name == "spacy" or Holds.META not in target.holds:  # nothing there would heed the mark
        documents = settled(documents, notices)
    formats.write_to(path, documents, target.name, notices, splits=sets)


def scheme_in(path: Path | None) -> Scheme:
    return Scheme(tuple(label.as_new() for label in read_scheme(path))) if path else Scheme()


def several(names: Sequence[str]) -> tuple[str, ...]:
    """A lone name is one name, and not its letters."""
    return (names,) if isinstance(names, str) else tuple(names)
