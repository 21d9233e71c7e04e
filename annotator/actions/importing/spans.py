"""What becomes of an import's spans: suggestions, named annotators' finished work, or gold."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone
from msgspec.structs import replace

from annotator import signals
from annotator.actions.importing.labels import plan_labels
from annotator.actions.importing.staging import Stage
from annotator.actions.people import called, create_user
from annotator.actions.schemes import add_missing_labels
from annotator.errors import InputError
from annotator.formats import Notices
from annotator.models import (
    Assignment,
    Batch,
    Condition,
    Gold,
    Project,
    Purpose,
    Role,
    State,
    StoredDocument,
    User,
    Worksheet,
)
from annotator.models.bulk import insert_rows, update_rows
from annotator.text import Document, Span
from annotator.text.gold_marks import is_undecided
from annotator.text.span import distinct

IDS_A_QUERY = 1000
SOURCE, REASON = "imported", "came with the imported file"


class Placed(NamedTuple):
    id: int
    batch: int
    position: int
    copies: list[Document]


class SpanImport:
    def __init__(self, project: Project, stage: Stage, notices: Notices) -> None:
        self.project, self.notices, self.role = project, notices, stage.options.spans_as
        self.needs_ids = self.role in ("annotations", "gold")
        if self.role == "gold" and len(stage.annotators) > 1:
            names = ", ".join(sorted(stage.annotators))
            raise InputError(f"Gold is one set of spans, but this holds the work of {names}. Choose one of them.")
        project.refresh_from_db(fields=["scheme"])
        self._stage, self._label_ids = stage, plan_labels(stage, project.scheme).ids
        self._newcomers: list[int] = []
        self._user_ids: dict[str, int] = {}
        with transaction.atomic():
            for name in stage.annotators if self.role == "annotations" else ():
                self._user_ids[name] = self._credited(name).id

    def _credited(self, name: str) -> User:
        if not (user := called(name)):
            try:
                user = create_user(name)
            except InputError as error:
                raise InputError(error.cause, place=f"annotator {name[:60]!r}") from None
            self._newcomers.append(user.id)
        return user

    def is_outdated(self) -> bool:
        """Whether the project's labels have changed so that the spans stored so far carry the wrong ids."""
        return plan_labels(self._stage, self.project.scheme).ids != self._label_ids

    def add_labels_and_people(self) -> None:
        """Only at the publishing, since neither can be taken back."""
        for label in add_missing_labels(self.project, plan_labels(self._stage, self.project.scheme).new):
            self.notices.add("Labels added to the project", label.name)
        for name, count in self._stage.labels.items():
            if name not in self._label_ids:
                self.notices.add("Spans left out, as you chose", name, count)
        for user in self._user_ids.values():
            # A name in a file never lets an existing account into the project.
            self.project.memberships.get_or_create(
                user_id=user, defaults={"role": Role.ANNOTATOR, "active": user in self._newcomers}
            )

    def discard_people(self) -> None:
        User.objects.filter(id__in=self._newcomers, memberships=None, assignments=None, last_login=None).delete()

    def _spans(self, copy: Document) -> tuple[Span, ...]:
        ids = self._label_ids
        return distinct(replace(span, label=ids[span.label]) for span in copy.spans if span.label in ids)

    def _gold(self, copies: list[Document]) -> tuple[Span, ...]:
        spans, *others = map(self._spans, copies)
        if any([span.key for span in other] != [span.key for span in spans] for other in others):
            cause = "it comes more than once, with different spans, and gold is one set of spans. Choose one input."
            raise InputError(cause, place=f"document {copies[0].id}")
        return spans

    def given(self, copies: list[Document]) -> tuple[Span, ...]:
        if self.role != "suggestions":
            return ()
        ids = self._label_ids
        return distinct(
            replace(span, label=ids[span.label], source=span.source or SOURCE, reason=span.reason or REASON)
            for copy in copies
            for span in copy.spans
            if span.label in ids
        )

    def store(self, documents: list[Placed]) -> None:
        if self.role == "gold":
            origins = {False: Gold.Origin.IMPORTED.value, True: Gold.Origin.UNDECIDED.value}
            rows = [(pk, self._gold(copies), origins[is_undecided(copies[0].meta)]) for pk, _, _, copies in documents]
            insert_rows(Gold, ["document", "spans", "origin"], rows)
        elif self.role == "annotations":
            self._store_work(documents)

    def _store_work(self, documents: list[Placed]) -> None:
        work: dict[tuple[int, int], dict[int, tuple[object, ...]]] = defaultdict(dict)
        for document in documents:
            for copy in document.copies:
                sheets, spans = work[document.batch, self._user_ids[copy.annotator]], self._spans(copy)
                if document.id in sheets:
                    self.notices.add("Second copies of one annotator's document left out", f"document {copy.id}")
                sheets.setdefault(document.id, (document.id, document.position, spans, spans))
        now = timezone.now()
        for (batch, user), sheets in work.items():
            share = {"batch_id": batch, "user_id": user, "round": 1, "purpose": Purpose.LABEL}
            assignment, _ = Assignment.objects.get_or_create(**share, defaults={"condition": Condition.SCRATCH})
            done = {"state": State.FINISHED, "finished_at": now, "updated_at": now, "imported": True}
            fields = ["document", "position", "shown", "spans"]
            insert_rows(
                Worksheet, fields, sheets.values(), assignment=assignment, condition=Condition.SCRATCH, **share, **done
            )
        StoredDocument.objects.filter(id__in=[document.id for document in documents]).update(frozen=True)

    def store_for_known(self, documents: Iterator[Placed]) -> list[Batch]:
        """Adds to documents that the project had, and never replaces what a person did. Returns their batches."""
        batches: set[int] = set()
        while some := {document.id: document for document in islice(documents, IDS_A_QUERY)}:
            batches.update(document.batch for document in some.values())
            if self.role == "annotations":
                self.store(list(self._without_started_work(some)))
            elif self.role == "gold":
                gold = Gold.objects.filter(document__in=list(some))
                decided = set(gold.filter(origin=Gold.Origin.ADJUDICATED).values_list("pk", flat=True))
                self.notices.add("Documents that keep their adjudicated gold", count=len(decided))
                replaced, _ = gold.exclude(pk__in=decided).delete()
                self.notices.add("Documents whose gold was replaced", count=replaced)
                self.store([document for pk, document in some.items() if pk not in decided])
            elif self.role == "suggestions":
                unseen = StoredDocument.objects.filter(id__in=list(some), frozen=False).values_list("id", flat=True)
                update_rows(StoredDocument, ["given"], [(self.given(some[pk].copies), pk) for pk in unseen])
                self.notices.add(
                    "Documents that keep their suggestions, as someone has seen them", count=len(some) - len(unseen)
                )
        return [batch for batch in Batch.objects.of(self.project) if batch.id in batches] if batches else []

    def _without_started_work(self, documents: dict[int, Placed]) -> Iterator[Placed]:
        incoming = {
            (pk, self._user_ids[copy.annotator]) for pk, document in documents.items() for copy in document.copies
        }
        sheets = Worksheet.objects.filter(document__in=list(documents), purpose=Purpose.LABEL).select_for_update()
        held = [row for row in sheets.values_list("document", "user", "state", "id") if row[:2] in incoming]
        started = {row[:2] for row in held if row[2] != State.WAITING}
        Worksheet.objects.filter(id__in=[row[3] for row in held if row[:2] not in started]).delete()
        self.notices.add(
            "Documents left as they are, since that annotator already has work on them", count=len(started)
        )
        for pk, document in documents.items():
            yield document._replace(
                copies=[c for c in document.copies if (pk, self._user_ids[c.annotator]) not in started]
            )

    def announce(self, new: list[Batch], touched: list[Batch]) -> None:
        if self.needs_ids:
            signal = signals.gold_changed if self.role == "gold" else signals.worksheets_imported
            signal.send(Batch, project=self.project, batches=new + touched)
