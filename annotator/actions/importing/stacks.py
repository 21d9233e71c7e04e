"""The overlays that lie on one slot, and what becomes of the upper ones when something changes beneath them."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from django.db.models import QuerySet
from msgspec import json

from annotator.actions.importing.keeping import Keeps, laid_over
from annotator.actions.importing.slots import Slot, SlotContent
from annotator.db.fields import as_json
from annotator.models import Upload
from annotator.models.documents import Overlay

_decode = json.Decoder(SlotContent | None).decode


class Lying(NamedTuple):
    """An overlay in the stack of its slot."""

    id: int
    upload: int
    under: SlotContent | None
    keeps: Keeps = ""


Stacks = dict[tuple[int, int], list[Lying]]  # by document and worksheet, the lowest first


def keeps_of(upload: Upload) -> Keeps:
    return upload.outcome.get("keeps", "")


def stacks_of(overlays: QuerySet[Overlay], role: str, documents: Collection[int]) -> Stacks:
    stacks = defaultdict(list)
    found = overlays.filter(document__in=documents, role=role).order_by("upload__imported_at", "id")
    rows = list(found.values_list("document", "worksheet", "id", "upload", "under"))
    keeps = {one.id: keeps_of(one) for one in Upload.objects.filter(id__in={row[3] for row in rows}).only("outcome")}
    for document, worksheet, pk, upload, under in rows:
        stacks[document, worksheet].append(Lying(pk, upload, _decode(under), keeps[upload]))
    return stacks


class Relaying:
    """Gathers the changes that follow from putting something else beneath later imports."""

    def __init__(self) -> None:
        self.unders: list[tuple[str, int]] = []  # the new `under` of overlays, each with its id
        self.changes: list[tuple[Slot, SlotContent | None]] = []

    def put_beneath(self, slot: Slot, above: Sequence[Lying], content: SlotContent | None) -> None:
        """It shows through as far as they keep a part of what is under them, but never in what a person did."""
        for overlay, own in zip(above, [*(one.under for one in above[1:]), slot.content], strict=True):
            self.unders.append((as_json(content), overlay.id))
            if not overlay.keeps or not own or not own.imported:
                return
            content = laid_over(content, own, overlay.keeps)
        if content != slot.content and not slot.protected:
            self.changes.append((slot, content))
