"""The scratch file that holds an import's documents between reading and storing."""

import random
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy as shallow_copy
from hashlib import blake2b
from itertools import chain, groupby
from operator import itemgetter
from typing import Any

import msgspec

from annotator.actions.importing.options import ImportOptions
from annotator.actions.importing.reading import Incoming, Signature
from annotator.db.paging import in_pages
from annotator.formats.reading.categories import BlankRow
from annotator.models import Project, SourceText, StoredDocument
from annotator.queries.earlier_splits import EarlierSplits
from annotator.queries.finding import numbered_batches
from annotator.queries.windows import rows_in
from annotator.text import Document, Relation
from annotator.text.annotations import NOTHING, Kind, kind_of
from annotator.text.gold_marks import CURATOR
from annotator.text.label_survey import LabelSurvey
from annotator.text.sentences import across_cuts, split_documents

NOBODY = "\n"  # the annotator of a row that is unlabelled. No file and no signature gives this name
_decode = msgspec.json.Decoder(Document).decode


def digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=8).hexdigest()


def _key(document: Document, nth: int = 0) -> str:
    """The same for all copies of a document. Without an id, only its text tells which it is."""
    return f"{digest(document.text)} {nth}" if nth else digest(f"{document.id}\n{document.text}")


def _known_texts(project: Project, split: bool) -> Iterator[tuple[str, str]]:
    """The digest and the id of each text that the project has, in the order in which they came."""
    if split:
        whole_texts = SourceText.objects.filter(upload__project=project).in_view()
        rows: Iterable[tuple[Any, ...]] = chain.from_iterable(in_pages(whole_texts, "text", "name", size=50))
    else:
        rows = rows_in(numbered_batches(project, ()), StoredDocument.objects.all(), "text", "name")
    return ((digest(text), name) for _, text, name in rows)


class Stage:
    """Documents on their way in. They wait on disk, where they are grouped, sampled and shuffled in little memory."""

    def __init__(
        self,
        project: Project,
        incoming: Iterable[Incoming],
        options: ImportOptions,
        progress: Callable[[int], None] = lambda done: None,
    ) -> None:
        self.options, self._progress = options, progress
        self.survey = LabelSurvey()
        self.signatures: Counter[Signature] = Counter()  # with how many texts each has
        self.curated = 0  # the texts that have a curator's copy, which is gold and has no signature
        self.marking: set[Signature] = set()  # those with an annotation that no model made
        # What lies across a cut that the project has made: the first document id and words for each set of labels.
        self.across_cuts: dict[frozenset[tuple[Kind, str]], tuple[str, str]] = {}
        self._lacks_ids = False
        self._scratch = sqlite3.connect("")
        self._scratch.execute("CREATE TABLE sources (id TEXT PRIMARY KEY, body BLOB, starts BLOB)")
        table = "whole" if options.split else "copies"
        self._fill(table, map(self._surveyed, incoming))
        if self._lacks_ids:
            self._recognise(table, _known_texts(project, bool(options.split)))
        if options.split:
            sentences = self._sentences(chain.from_iterable(self._groups("whole", "first")), project)
            self._fill("copies", ((_key(sentence), sentence) for sentence in sentences))
        (self.available,) = self._scratch.execute("SELECT count(*) FROM copies_groups").fetchone()

    @property
    def annotators(self) -> Counter[str]:
        """The names that the inputs give, with how many texts each has."""
        names: Counter[str] = Counter()
        for signature, texts in self.signatures.items():
            if signature.read_as:
                names[signature.read_as] += texts
        return names

    def as_gold(self) -> "Stage":
        """The same documents, for the import of their curation."""
        stage = shallow_copy(self)
        stage.options = msgspec.structs.replace(self.options, spans_as="gold")
        return stage

    def close(self) -> None:
        self._scratch.close()

    def __len__(self) -> int:
        return min(self.available, self.options.sample or self.available)

    def __iter__(self) -> Iterator[list[Document]]:
        """Each document as its copies: one, or one for each annotator."""
        for copies in self._groups("copies", "lot" if self.options.shuffle else "first", len(self)):
            yield copies if len(copies) == 1 else [copy for copy in copies if copy.annotator != NOBODY] or copies

    def copies_by(self, annotators: Sequence[str], at_least: int = 1) -> Iterator[list[Document]]:
        """These annotators' copies of each document of which they have at least so many."""
        wanted = set(annotators)
        own = ([copy for copy in copies if copy.annotator in wanted] for copies in self._groups("copies", "first"))
        return (copies for copies in own if len(copies) >= at_least)

    def source_text(self, name: str) -> tuple[Document, list[int]]:
        """A text that was split, with the offsets of all its sentences, in the sample or not."""
        body, starts = self._scratch.execute("SELECT body, starts FROM sources WHERE id = ?", [name]).fetchone()
        return _decode(body), msgspec.json.decode(starts)

    def _fill(self, table: str, keyed: Iterable[tuple[str, Document]]) -> None:
        draw = random.Random(self.options.seed).random

        def rows() -> Iterator[tuple[str, float, bytes]]:
            for count, (key, document) in enumerate(keyed):
                self._progress(count)
                yield key, draw(), msgspec.json.encode(document)

        self._scratch.execute(f"CREATE TABLE {table} (key TEXT, lot REAL, body BLOB)")
        self._scratch.executemany(f"INSERT INTO {table} VALUES (?, ?, ?)", rows())
        self._scratch.execute(f"CREATE INDEX {table}_keys ON {table} (key, lot)")
        # Beside min(), SQLite takes `lot` from the same row.
        self._scratch.execute(
            f"CREATE TABLE {table}_groups AS SELECT key, min(rowid) first, lot, NULL name FROM {table} GROUP BY key"
        )

    def _recognise(self, table: str, known: Iterable[tuple[str, str]]) -> None:
        """A document without an id takes that of the project's with its text; its repeat takes that of the second."""
        run = self._scratch.execute
        run("CREATE TABLE texts (digest TEXT, name TEXT, UNIQUE (digest, name))")
        if self._scratch.executemany("INSERT OR IGNORE INTO texts VALUES (?, ?)", known).rowcount < 1:
            return
        run("CREATE TABLE known (key TEXT PRIMARY KEY, name TEXT)")
        nth = "row_number() OVER (PARTITION BY digest ORDER BY rowid)"
        run(f"INSERT INTO known SELECT digest || ' ' || {nth}, name FROM texts")
        # One repeat more than the project has is new, so its number must not be the id of another with its text.
        further = "SELECT name || '-' || substr(own.key, 18) FROM known WHERE key = substr(own.key, 1, 17) || '1'"
        same = "SELECT name FROM known WHERE key = own.key"
        run(f"UPDATE {table}_groups AS own SET name = coalesce(({same}), ({further}))")

    def _groups(self, table: str, order: str, at_most: int = -1) -> Iterator[list[Document]]:
        chosen = f"SELECT * FROM {table}_groups ORDER BY lot LIMIT {at_most}"
        joined = f"({chosen}) chosen JOIN {table} USING (key)"
        query = f"SELECT first, name, body FROM {joined} ORDER BY chosen.{order}, {table}.rowid"
        for (_, name), rows in groupby(self._scratch.execute(query), key=itemgetter(0, 1)):
            copies = [_decode(row[2]) for row in rows]
            if self._lacks_ids and (name or len(copies) > 1):  # each file has numbered it in its own way
                copies = [copy.replace(id=name or copies[0].id) for copy in copies]
            yield copies

    def _sentences(self, documents: Iterable[Document], project: Project) -> Iterator[Document]:
        for source, sentences in split_documents(documents, earlier_split=EarlierSplits(project).of):
            for one in across_cuts(source, sentences):
                labels: list[tuple[Kind, str]] = [(kind_of(one), one.label)]
                labels += [("span", end[1]) for end in one.ends] if isinstance(one, Relation) else []
                words = f"the {kind_of(one)} {one.label} “{one.quote(source.text)[:100]}”"
                self.across_cuts.setdefault(frozenset(labels), (source.id, words))
            # Two files may use one id for different texts, so the sentences name their source by its content too.
            key = f"{source.id}\n{digest(source.text)}"
            body = msgspec.json.encode(source.annotated(NOTHING, annotator=""))
            starts = msgspec.json.encode([sentence.offset for sentence in sentences])
            self._scratch.execute("INSERT OR IGNORE INTO sources VALUES (?, ?, ?)", [key, body, starts])
            yield from (sentence.replace(source=key) for sentence in sentences)

    def _surveyed(self, incoming: Incoming) -> tuple[str, Document]:
        document, signature, nth, self.survey.declared = incoming
        is_blank = isinstance(document, BlankRow)
        if document.annotator == CURATOR:
            self.curated += 1
        else:
            self.signatures[signature] += not is_blank
        self._lacks_ids |= nth > 0
        if layer := document.spans or document.relations or document.categories:
            if not layer[0].source:
                self.marking.add(signature)
            self.survey.add(document)
        return _key(document, nth), document.replace(annotator=NOBODY) if is_blank else document
