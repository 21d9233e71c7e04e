"""Finds projects, batches and documents, and tells which documents a lead must not see annotated."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from django.db.models import Exists, F, Func, OuterRef, Q, QuerySet, Subquery
from django.db.models.lookups import In

from annotator.errors import InputError
from annotator.models import (
    UNFINISHED,
    Batch,
    Gold,
    Project,
    Purpose,
    StoredDocument,
    User,
    Worksheet,
)
from annotator.text.annotations import NOTHING


def numbered_batches(project: Project, numbers: Collection[int]) -> list[Batch]:
    """The batches with these numbers, in order; all of them if there are none."""
    wanted = set(numbers)
    batches = [batch for batch in Batch.objects.of(project).order_by("number") if not wanted or batch.number in wanted]
    if missing := wanted - {batch.number for batch in batches}:
        raise InputError(f"There is no batch {min(missing)}.", field="batches")
    return batches


def grouped(batches: Iterable[Batch], documents: int) -> Iterator[list[Batch]]:
    """The batches in their order, in groups of at most so many documents. A larger batch is alone."""
    group: list[Batch] = []
    size = 0
    for batch in batches:
        if group and size + batch.size > documents:
            yield group
            group, size = [], 0
        group.append(batch)
        size += batch.size
    if group:
        yield group


def yet_to_label(project: Project, user: User) -> QuerySet[Worksheet, int]:
    """The ids of the documents that the person has still to label for the first time.

    A lead who also labels must not come across suggestions or others' annotations for them.
    """
    own = Worksheet.objects.filter(assignment__in=user.assignments.of(project), state__in=UNFINISHED)
    first_looks = own.filter(purpose__in=(Purpose.LABEL, Purpose.TRAINING, Purpose.QUALITY), round=1)
    return first_looks.values_list("document", flat=True)


def as_seen_by(project: Project, user: User, documents: QuerySet[StoredDocument]) -> QuerySet[StoredDocument]:
    """Says of each document whether the person has it `yet_to_label`. If so, show none of its annotations.

    It also says whether it `has_gold`.
    """
    has_gold = Exists(Gold.objects.filter(pk=OuterRef("pk")))
    return documents.annotate(yet_to_label=In(F("pk"), Subquery(yet_to_label(project, user))), has_gold=has_gold)


def with_imported_spans(batches: Collection[int]) -> set[int]:
    """The ids of those batches in which a document has suggestions that came in a file."""
    brought = StoredDocument.objects.filter(batch=OuterRef("pk")).exclude(given=NOTHING)
    return set(Batch.objects.filter(Exists(brought), id__in=batches).values_list("id", flat=True))


class _Among(In):
    """Has PostgreSQL go by the index. Given a join, it searches the texts of every project first."""

    def as_postgresql(self, *compiling: Any) -> tuple[str, tuple[Any, ...]]:
        (column, own), (rows, theirs) = self.process_lhs(*compiling), self.process_rhs(*compiling)
        return f"{column} = ANY(ARRAY{rows})", (*own, *theirs)


class _AsBytes(Func):
    """Has PostgreSQL change the case of ASCII letters only, as SQLite does. That nearly halves the scan."""

    template = "%(expressions)s"

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        return self.as_sql(compiler, connection, template='(%(expressions)s COLLATE "C")')


def find_documents(project: Project, *, q: str = "", batch: int | None = None) -> QuerySet[StoredDocument]:
    """Those that hold the words `q` in any letter case, or have it as their id."""
    batches = Batch.objects.of(project).values_list("id", flat=True)
    batches = batches if batch is None else batches.filter(number=batch)
    documents = StoredDocument.objects.filter(_Among(F("batch"), Subquery(batches))).order_by("batch", "position")
    if not q:
        return documents
    if q.isascii():
        return documents.alias(bytes=_AsBytes("text")).filter(Q(bytes__icontains=q.upper()) | Q(name=q))
    # An accent may be stored apart from its letter, and SQLite's LIKE knows the case of ASCII letters only.
    spellings = {q, unicodedata.normalize("NFC", q), unicodedata.normalize("NFD", q)}
    return documents.filter(Q(text__iregex="|".join(map(re.escape, sorted(spellings)))) | Q(name=q))


def document_named(project: Project, name: str) -> int | None:
    """Its id. Asked through `of(project)`, a database may walk the project's batches instead of the names."""
    namesakes = StoredDocument.objects.filter(name=name).values_list("id", "batch__project", "batch__visible")
    return next((pk for pk, own, in_view in namesakes if own == project.id and in_view), None)


def find_project(slug: str) -> Project:
    """The project with this slug, with no check of access: commands act for whoever may run them."""
    projects = Project.objects.filter(deleted_at=None)
    if project := projects.filter(slug=slug).first():
        return project
    known = ", ".join(projects.order_by("slug").values_list("slug", flat=True))
    advice = f"The projects are: {known}." if known else f"Create it with: forelabel project create {slug}"
    raise InputError(f"There is no project “{slug}”. {advice}")
