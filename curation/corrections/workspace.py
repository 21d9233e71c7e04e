"""Serves the gold to the workspace as if it were a person's worksheets. Each gesture there is one correction.

The page keeps its outbox, and plays a stale change again, just as it does for an annotator.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from django.db import transaction
from django.db.models import Count, Window
from django.db.models.functions import RowNumber
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from annotator import history
from annotator.actions.gold import lock_documents
from annotator.actions.saving import Change, SaveOutcome
from annotator.actions.workspace import Exchange, Reply
from annotator.concept_names import names_of_each
from annotator.errors import InputError
from annotator.models import Condition, Gold, Project, State, StoredDocument, User, Worksheet
from annotator.queries.finding import yet_to_label
from annotator.queries.workspace import Overview, SentWorksheet, overview_with, reading_of
from annotator.text import Annotations
from annotator.text.edits import Edit
from annotator.text.layers import asks_for_ids
from annotator.text.stated_ids import ids_in
from curation.corrections import accepting, listing, undoing
from curation.corrections.correcting import Refused, correct
from curation.corrections.laying import inverse
from curation.corrections.reading import HeldGold, correctable, held_gold
from curation.history import GoldSettled
from curation.models import Correction, GoldStep

STEPS_SHOWN = 20  # of a document's history


class GoldWorkspace:
    """One document's gold, as one worksheet with the document's id. A review has many, with ids of its own."""

    purpose, kind = "gold", Correction.Kind.EDIT

    def __init__(self, project: Project, user: User, key: int) -> None:
        self.project, self.user, self.key = project, user, key

    def documents(self, ids: Collection[int]) -> dict[int, int]:
        """The document of each of these worksheets that the person may have."""
        allowed = correctable(self.project).exclude(id__in=yet_to_label(self.project, self.user))
        return {self.key: self.key} if self.key in ids and allowed.filter(id=self.key).exists() else {}

    def held(self, documents: Collection[int]) -> dict[int, HeldGold]:
        return held_gold(self.project, documents)

    def outline(self) -> list[tuple[int, str]]:
        return [(pk, State.OPEN.value) for pk in self.documents([self.key])]

    def overview(self) -> Overview:
        return overview_with(self.project, self.user, self.outline())

    def as_worksheet(self, pk: int) -> Worksheet:
        """An unsaved one, for the linker."""
        document = get_object_or_404(StoredDocument, id=self.documents([pk]).get(pk))
        return Worksheet(document=document, condition=Condition.ASSISTED)

    def exchange(self, asked: Exchange) -> Reply:
        """Saves the changes, each in a transaction of its own, and fetches the wanted worksheets."""
        documents = self.documents({*asked.want, *(change.worksheet for change in asked.changes)})
        held_up: set[int] = set()
        outcomes = [self._saved(change, documents.get(change.worksheet), held_up) for change in asked.changes]
        doubtful = {c.worksheet for c, told in zip(asked.changes, outcomes, strict=True) if told.status != "applied"}
        wanted = {pk: document for pk, document in documents.items() if pk in doubtful or pk in asked.want}
        behind = asked.reading not in (None, reading_of(self.project))
        return Reply(outcomes, self.sent(wanted), [], self.overview() if asked.overview or behind else None)

    def _saved(self, change: Change, document: int | None, held_up: set[int]) -> SaveOutcome:
        if change.is_only_time:  # effort is the annotators' alone
            return SaveOutcome(change.id, "applied", change.revision)
        if document is None:
            return SaveOutcome(change.id, "refused", 0, _("That document is no longer yours to correct."))
        token = hashlib.sha256(f"{self.purpose} {self.user.id} {change.worksheet} {change.id}".encode()).hexdigest()
        revision = change.revision
        try:
            with transaction.atomic():
                self.project.lock()
                lock_documents([document])
                revision = revisions([document])[document]
                if self.has_applied(change, token):
                    return SaveOutcome(change.id, "duplicate", revision)
                if change.worksheet in held_up or (change.kind == "edit" and change.revision != revision):
                    raise Refused("", document, stale=True)
                if change.kind == "edit":
                    self.edit(change, document, token)
                else:
                    self.conclude(change, document, is_as_seen=change.revision == revision)
        except InputError as error:
            held_up.add(change.worksheet)
            if isinstance(error, Refused) and error.stale:
                return SaveOutcome(change.id, "stale", revision)
            return SaveOutcome(change.id, "refused", revision, error.cause)
        return SaveOutcome(change.id, "applied", revision + (change.kind == "edit"))

    def has_applied(self, change: Change, token: str) -> bool:
        return self.project.corrections.filter(token=token).exists()

    def edit(self, change: Change, document: int, token: str) -> None:
        """Undo in the page undoes the correction itself, or both would be laid on gold that is rebuilt."""
        own = GoldStep.objects.filter(document=document, correction__user=self.user, correction__documents=1)
        last = own.filter(correction__stands=True).select_related("correction").order_by("id").last()
        if last and change.gesture.startswith("undo") and self._are_alike(inverse(last.edits), change.edits):
            assert last.correction is not None
            undoing.undo(last.correction, self.user, token=token)
        else:
            correct(self.project, self.user, {document: change.edits}, kind=self.kind, token=token)

    def _are_alike(self, these: Sequence[Edit], those: Sequence[Edit]) -> bool:
        def sides(edits: Sequence[Edit]) -> list[Any]:
            pairs = ((edit.before, edit.after) for edit in edits)
            return [[one and self.project.scheme.with_todays_ids(one).bare() for one in pair] for pair in pairs]

        return sides(these) == sides(those)

    def conclude(self, change: Change, document: int, *, is_as_seen: bool) -> None:
        """A submit settles gold on which the annotators disagreed."""
        if change.kind != "submit":
            raise InputError(f'The gold takes no change of the kind "{change.kind}".')
        if document in self._undecided(self.held([document])):
            self.check_seen(is_as_seen)
            accepting.accept(self.project, document)
            name = StoredDocument.objects.values_list("name", flat=True).get(id=document)
            history.record(self.project, GoldSettled(name))

    @staticmethod
    def check_seen(is_as_seen: bool) -> None:
        if not is_as_seen:
            raise InputError(_("The document has changed since you saw it. Look at it again."))

    def _undecided(self, held: dict[int, HeldGold]) -> set[int]:
        """Those that the rule could not decide. What was adjudicated before is left to adjudicators."""
        stored = Gold.objects.filter(pk__in=held, origin=Gold.Origin.UNDECIDED, reopened="")
        unstored = ((pk, gold.unstored) for pk, gold in held.items())
        undecided = {pk for pk, gold in unstored if gold and gold.origin == Gold.Origin.UNDECIDED}
        return undecided | set(stored.exclude(made_from=None).values_list("pk", flat=True))

    def details(self, documents: dict[int, int], held: dict[int, HeldGold]) -> dict[int, dict[str, Any]]:
        """Each worksheet's `state`, `note` and `read_only`, and what else its purpose needs in the page."""
        undecided = self._undecided(held)
        work = self.work_on(undecided)
        return {pk: {"undecided": one in undecided, "work": work[one]} for pk, one in documents.items()}

    def work_on(self, documents: Collection[int], **whose: Any) -> dict[int, list[dict[str, Any]]]:
        """People's finished work, for the page to tell how it differs from the gold."""
        sheets = Worksheet.objects.final().filter(document__in=documents, **whose).order_by("user__username")
        work = defaultdict(list)
        for document, name, own in sheets.values_list("document", "user__username", "annotations"):
            work[document].append({"by": name, "annotations": self.project.scheme.resolved(own).bare()})
        return work

    def sent(self, documents: dict[int, int]) -> list[SentWorksheet]:
        """The worksheets with these documents, by their ids, as the page gets them."""
        if not documents:
            return []
        ids, scheme = set(documents.values()), self.project.scheme
        # In this order, so that a change between the two makes the page stale, and never hides from it.
        counted, held = revisions(ids), self.held(ids)
        stored, details = StoredDocument.objects.in_bulk(ids), self.details(documents, held)
        histories = self._histories(ids)
        concepts = {pk: ids_in(gold.annotations) for pk, gold in held.items()} if asks_for_ids(scheme) else {}
        names = names_of_each(self.project, concepts) if concepts else {}

        def worksheet(pk: int, document: StoredDocument, now: Annotations) -> SentWorksheet:
            extra: dict[str, Any] = details[pk] | {"history": histories[document.id]}
            return SentWorksheet(
                id=pk,
                document=document.name,
                text=document.text,
                sections=document.sections,
                condition=Condition.ASSISTED.value,
                purpose=self.purpose,
                round=1,
                read_only=extra.pop("read_only", False),
                imported=False,
                state=extra.pop("state", State.OPEN.value),
                revision=counted[document.id],
                spans=now.spans,
                relations=now.relations,
                categories=now.categories,
                shown=None,
                note=extra.pop("note", ""),
                questions=[],
                extra=extra,
                names=names.get(document.id, {}),
            )

        known = {pk: one for pk, one in documents.items() if one in held}
        return [worksheet(pk, stored[one], scheme.resolved(held[one].annotations)) for pk, one in known.items()]

    def _histories(self, documents: Collection[int]) -> dict[int, list[dict[str, Any]]]:
        steps = listing.steps(self.project, self.user).filter(document__in=documents).exclude(correction=None)
        place = Window(RowNumber(), partition_by="document", order_by="-id")
        found = defaultdict(list)
        for step, edits in listing.with_words(self.project, steps.annotate(place=place).filter(place__lte=STEPS_SHOWN)):
            if step.correction and (did := [one.sentence for one in edits[:STEPS_SHOWN]]):
                found[step.document_id].append({"by": step.correction.user.username, "at": step.at, "did": did})
        return found


def revisions(documents: Collection[int]) -> Counter[int]:
    """For each document, a number that a correction raises by one, and that changes with the finished work too."""
    steps = GoldStep.objects.filter(document__in=documents).exclude(correction=None)
    counted = Counter(dict(steps.values_list("document").annotate(Count("id"))))
    work = Worksheet.objects.counted().filter(document__in=documents)
    for document, revision in work.values_list("document", "revision"):
        counted[document] += revision + 1
    return counted
