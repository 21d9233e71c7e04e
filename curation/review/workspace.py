"""Serves a review to the workspace. Finishing a document accepts it, and skipping one sends it back."""

from collections.abc import Collection, Sequence
from typing import Any

from annotator.actions.saving import Change
from annotator.models import Project, State, Worksheet
from annotator.queries.finding import yet_to_label
from curation.corrections.reading import HeldGold
from curation.corrections.workspace import GoldWorkspace
from curation.models import Correction, Review, ReviewItem, Verdict
from curation.models.reviews import ReviewItemQuerySet
from curation.review import verdicts
from curation.review.differences import differences
from curation.review.reviewed_gold import reviewed_gold, store_reviewed_gold

_STATES = {"": State.OPEN, Verdict.SENT_BACK: State.SKIPPED, Verdict.SKIPPED: State.SKIPPED}


def state_of(verdict: str) -> str:
    return _STATES.get(verdict, State.FINISHED).value


def items_of(review: Review) -> ReviewItemQuerySet:
    """Those that the reviewer may have, in order."""
    items = ReviewItem.objects.due().filter(review=review).order_by("id")
    return items.exclude(document__in=yet_to_label(review.project, review.reviewer))


class ReviewWorkspace(GoldWorkspace):
    """A worksheet's id is that of the review's item."""

    purpose, kind = "review", Correction.Kind.REVIEW

    def __init__(self, review: Review) -> None:
        super().__init__(review.project, review.reviewer, review.id)
        self.review = review

    def documents(self, ids: Collection[int]) -> dict[int, int]:
        return dict(items_of(self.review).filter(id__in=ids).values_list("id", "document")) if ids else {}

    def held(self, documents: Collection[int]) -> dict[int, HeldGold]:
        return reviewed_gold(self.review, documents)

    def outline(self) -> list[tuple[int, str]]:
        return [(pk, state_of(verdict)) for pk, verdict in items_of(self.review).values_list("id", "verdict")]

    def _item(self, change: Change) -> ReviewItem:
        return self.review.items.get(id=change.worksheet)

    def has_applied(self, change: Change, token: str) -> bool:
        return super().has_applied(change, token) if change.kind == "edit" else change.id in self._item(change).applied

    def edit(self, change: Change, document: int, token: str) -> None:
        verdicts.note_what_was_found(item := self._item(change))
        store_reviewed_gold(self.review, document)
        super().edit(change, document, token)
        if item.verdict:
            verdicts.recount(item)

    def conclude(self, change: Change, document: int, *, is_as_seen: bool) -> None:
        if change.kind == "submit":
            self.check_seen(is_as_seen)
        skip = verdicts.SEND_BACK if verdicts.can_send_back(self.review) else verdicts.SKIP
        verdict = {"submit": verdicts.ACCEPT, "skip": skip}.get(change.kind, verdicts.TAKE_BACK)
        item = verdicts.decide(self._item(change), verdict=verdict, note=change.note)
        self.review.items.filter(id=item.id).update(applied=[*item.applied, change.id])

    def details(self, documents: dict[int, int], held: dict[int, HeldGold]) -> dict[int, dict[str, Any]]:
        annotator = self.review.annotator
        work = self.work_on(documents.values(), user=annotator) if annotator else {}
        returns_to = annotator.username if annotator and verdicts.can_send_back(self.review) else ""

        def differences_found(item: ReviewItem) -> int:
            if not (own := work.get(item.document_id)):
                return 0
            found = held[item.document_id].annotations if item.found is None else item.found
            return len(differences(self.project.scheme, own[0]["annotations"], found))

        return {
            item.id: {
                "state": state_of(item.verdict),
                "note": item.note,
                "work": work.get(item.document_id, []),
                "differed": differences_found(item),
                "returnsTo": returns_to,
                "wasSentBack": item.follows.note if item.follows else "",
                "read_only": verdicts.is_replaced(item),
            }
            for item in self.review.items.filter(id__in=documents).select_related("follows")
        }


def notes_on_sent_back(project: Project, worksheets: Sequence[Worksheet]) -> dict[int, Any]:
    """For an annotator's own page: who sent a document back, and why."""
    if not (later := {(sheet.document_id, sheet.round): sheet for sheet in worksheets if sheet.round > 1}):
        return {}
    own = {"review__annotator": worksheets[0].user_id, "document__in": [document for document, _ in later]}
    sent = ReviewItem.objects.filter(**own, verdict=Verdict.SENT_BACK).order_by("id")
    rows = sent.values_list("document", "again__least_round", "review__reviewer__username", "note")
    return {
        later[document, number].id: {"sentBack": {"by": name, "note": note}}
        for document, number, name, note in rows
        if (document, number) in later
    }
