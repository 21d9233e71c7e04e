import random
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from hashlib import blake2b
from itertools import chain, groupby
from pathlib import Path
from typing import get_args

import msgspec

from annotator.actions.importing.options import ImportOptions
from annotator.formats import Notices, read
from annotator.text import Attribute, Document, Label
from annotator.text.scheme import Overlap, widen_overlaps
from annotator.text.scheme_checks import MAX_VALUE
from annotator.text.sentences import split_documents

MAX_LISTED_VALUES = 20
_decode = msgspec.json.Decoder(Document).decode


def read_inputs(paths: Sequence[Path], options: ImportOptions, notices: Notices) -> Iterator[Document]:
    """Work that names no annotator is credited to the option, or else to its file or folder."""
    for path, name in zip(paths, _names_of(paths), strict=True):
        author = (options.annotator or name) if options.spans_as == "annotations" else ""
        for document in read(path, options.reading, notices):
            yield document.replace(annotator=author) if author and not document.annotator else document


def _names_of(paths: Sequence[Path]) -> list[str]:
    """ana/work.jsonl and luis/work.jsonl are not one person's."""
    named = [(path, path.name if path.is_dir() else path.stem) for path in map(Path.resolve, paths)]
    uses = Counter(name for _, name in {(path.parent, name) for path, name in named})
    return [name if uses[name] == 1 else f"{path.parent.name}/{name}" for path, name in named]


def digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=8).hexdigest()


def _choices(values: set[str]) -> tuple[str, ...]:
    """None, which means free text, unless they make a short list."""
    is_list = len(values) <= MAX_LISTED_VALUES and all(len(one) <= MAX_VALUE and one.isprintable() for one in values)
    return tuple(sorted(values)) if is_list else ()


class Stage:
    """Documents on their way in. They wait on disk, where they are grouped, sampled and shuffled in little memory."""

    def __init__(
        self, documents: Iterable[Document], options: ImportOptions, progress: Callable[[int], None] = lambda done: None
    ) -> None:
        self.options, self._progress = options, progress
        self.labels: Counter[str] = Counter()
        self.annotators: Counter[str] = Counter()
        self._overlaps: dict[str, Overlap] = {}
        self._values: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        self._scratch = sqlite3.connect("")
        self._scratch.execute("CREATE TABLE sources (id TEXT PRIMARY KEY, body BLOB)")
        if options.split:
            self._fill("whole", documents)
            documents = self._sentences(chain.from_iterable(self._groups("whole", "first")))
        self._fill("copies", map(self._surveyed, documents))
        (self.available,) = self._scratch.execute("SELECT count(*) FROM copies_groups").fetchone()

    def close(self) -> None:
        self._scratch.close()

    def __len__(self) -> int:
        return min(self.available, self.options.sample or self.available)

    def __iter__(self) -> Iterator[list[Document]]:
        """Each document as its copies: one, or one for each annotator."""
        return self._groups("copies", "lot" if self.options.shuffle else "first", len(self))

    def source_text(self, name: str) -> Document | None:
        row = self._scratch.execute("SELECT body FROM sources WHERE id = ?", [name]).fetchone()
        return _decode(row[0]) if row else None

    def label_like(self, title: str, names: Sequence[str]) -> Label:
        """A label that allows what the file does with all of these: their overlaps and their attributes."""
        used: dict[str, set[str]] = defaultdict(set)
        for name in names:
            for attribute, values in self._values[name].items():
                used[attribute] |= values
        attributes = (Attribute(attribute, _choices(values)) for attribute, values in used.items())
        overlap = max((self._overlaps.get(name, "none") for name in names), key=get_args(Overlap).index)
        return Label(title, overlap=overlap, attributes=tuple(attributes))

    def _fill(self, table: str, documents: Iterable[Document]) -> None:
        draw = random.Random(self.options.seed).random

        def rows() -> Iterator[tuple[str, float, bytes]]:
            for count, document in enumerate(documents):
                self._progress(count)
                yield digest(f"{document.id}\n{document.text}"), draw(), msgspec.json.encode(document)

        self._scratch.execute(f"CREATE TABLE {table} (key TEXT, lot REAL, body BLOB)")
        self._scratch.executemany(f"INSERT INTO {table} VALUES (?, ?, ?)", rows())
        self._scratch.execute(f"CREATE INDEX {table}_keys ON {table} (key, lot)")
        # Beside min(), SQLite takes `lot` from the same row.
        self._scratch.execute(
            f"CREATE TABLE {table}_groups AS SELECT key, min(rowid) first, lot FROM {table} GROUP BY key"
        )

    def _groups(self, table: str, order: str, at_most: int = -1) -> Iterator[list[Document]]:
        chosen = f"SELECT * FROM {table}_groups ORDER BY lot LIMIT {at_most}"
        query = (
            f"SELECT first, body FROM ({chosen}) chosen JOIN {table} USING (key) ORDER BY chosen.{order}, {table}.rowid"
        )
        with closing(self._scratch.execute(query)) as rows:
            for _, copies in groupby(rows, key=lambda row: row[0]):
                yield [_decode(body) for _, body in copies]

    def _sentences(self, documents: Iterable[Document]) -> Iterator[Document]:
        for source, sentences in split_documents(documents):
            # Two files may use one id for different texts, so the sentences name their source by its content too.
            key = f"{source.id}\n{digest(source.text)}"
            body = msgspec.json.encode(source.replace(spans=(), annotator=""))
            self._scratch.execute("INSERT OR IGNORE INTO sources VALUES (?, ?)", [key, body])
            yield from (sentence.replace(source=key) for sentence in sentences)

    def _surveyed(self, document: Document) -> Document:
        if document.annotator:
            self.annotators[document.annotator] += 1
        for span in document.spans:
            self.labels[span.label] += 1
            for attribute, value in span.attributes.items():
                if len(values := self._values[span.label][attribute]) <= MAX_LISTED_VALUES:
                    values.add(value)
        widen_overlaps(self._overlaps, document.spans)
        return document
