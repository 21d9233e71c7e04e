"""What becomes of an import's spans: suggestions, named annotators' finished work, or gold."""

from collections.abc import Iterator

from django.db import transaction
from msgspec import Raw, json
from msgspec.structs import replace

from annotator.actions.importing.delivering import Entry
from annotator.actions.importing.labels import plan_labels
from annotator.actions.importing.staging import Stage
from annotator.actions.people import called, create_user
from annotator.actions.schemes import add_missing_labels
from annotator.errors import InputError
from annotator.formats import Notices
from annotator.models import Gold, Project, Role, User
from annotator.text import Document, Span
from annotator.text.gold_marks import is_undecided
from annotator.text.span import distinct

SOURCE, REASON = "imported", "came with the imported file"


class SpanImport:
    def __init__(self, project: Project, stage: Stage, notices: Notices) -> None:
        self.project, self.notices, self.role = project, notices, stage.options.spans_as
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

    def entries(self, place: tuple[int, int, int], copies: list[Document]) -> Iterator[Entry]:
        """`place` is the document's id, batch and position."""
        if self.role == "annotations":
            seen = set()
            for copy in copies:
                if (user := self._user_ids[copy.annotator]) in seen:
                    self.notices.add("Second copies of one annotator's document left out", f"document {copy.id}")
                else:
                    seen.add(user)
                    yield Entry(*place, _packed(self._spans(copy)), user)
        elif self.role == "gold":
            origin = Gold.Origin.UNDECIDED if is_undecided(copies[0].meta) else Gold.Origin.IMPORTED
            yield Entry(*place, _packed(self._gold(copies)), origin=origin.value)
        elif self.role == "suggestions" and any(copy.spans for copy in copies):
            yield Entry(*place, _packed(self.given(copies)))


def _packed(spans: tuple[Span, ...]) -> Raw:
    return Raw(json.encode(spans))
