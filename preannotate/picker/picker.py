"""Puts a batch together from a stream of documents, in memory that grows with the batch and not with the stream."""

import heapq
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import blake2b
from itertools import islice
from math import ceil, sqrt
from operator import attrgetter
from typing import NamedTuple

from annotator.chunks import chunked
from annotator.text import Document
from annotator.text.scripts import word_count
from preannotate.learner.tokens import hashed
from preannotate.picker import RANDOM_SHARE, Strategy
from preannotate.picker.appraising import Appraiser, Gains
from preannotate.picker.duplicates import SeenTexts, Sketch, sketch_of

OPENING_WORDS = 5  # to open and finish a document costs as much as reading these
LEFT_TO_GAIN = 0.2  # from a phrase that another document of the batch has too
LEAST_GAIN = 0.01
SHORTLIST = 1_000  # documents beyond those that are asked for
_SLOTS = 1 << 20  # in which the pool's phrases are counted
_AT_ONCE = 50  # documents


class Picked(NamedTuple):
    document: Document
    how: Strategy  # "random" only if it belongs to a fair sample of the pool


def pick(
    pool: Iterable[Document],
    size: int,
    appraiser: Appraiser | None = None,
    *,
    random_share: float = RANDOM_SHARE,
    taken: Iterable[str] = (),
    under_way: Sequence[Document] = (),
    picked_over: bool = False,
) -> list[Picked]:
    """Up to `size` documents, the best first, with the random share spread among them. No two are nearly the same.

    Without an appraiser that has something to go by, all are random. None nearly repeats one of the `taken` texts.
    The learner has yet to get the documents that are `under_way`, so what they will teach is not asked for again.

    The learner may not take the documents whose lots are below `random_share`, or what it left for later draws would be
    easier than the pool. Until the pool is `picked_over`, a batch that is all random draws other lots, to spare those.
    """
    seen = SeenTexts(taken)
    lots, ranking = _Lots(size, seen), _Ranking(size, seen, appraiser) if appraiser and appraiser.is_able else None
    draw = b"" if ranking or picked_over else b"sample"
    entries = (_Entry(document, _lot(document.text, draw)) for document in pool if document.text.strip())
    for some in chunked(entries, _AT_ONCE):
        lots.add(some)
        if ranking:
            ranking.add([entry for entry in some if entry.lot >= random_share])
    batch = SeenTexts()
    drawn = lots.first(random_count(size, random_share) if ranking else size, batch)
    if ranking is None:
        return [Picked(entry.document, "random") for entry in drawn]
    best = ranking.best(size - len(drawn), batch, under_way)
    drawn += lots.first(size - len(drawn) - len(best), batch)
    # Past the lots that were set aside, a draw gives only what the learner passed over.
    fair = [entry for entry in drawn if entry.lot < random_share]
    best += drawn[len(fair) :]
    return _spread(
        [Picked(one.document, ranking.strategy) for one in best], [Picked(one.document, "random") for one in fair]
    )


def random_count(size: int, random_share: float) -> int:
    """How many documents of a batch are drawn at random. A batch of one is the learner's."""
    return size if random_share == 1 else min(ceil(round(size * random_share, 6)), size - 1)


def _lot(text: str, draw: bytes) -> float:
    """From 0 to 1. It follows from the text, so a document has the same one each time."""
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=6, person=draw).digest()) / (1 << 48)


@dataclass(eq=False)
class _Entry:
    document: Document
    lot: float
    gains: dict[int, float] = field(default_factory=dict)  # by slot
    cost: int = 1

    @cached_property
    def sketch(self) -> Sketch:
        return sketch_of(self.document.text)

    def joins(self, batch: SeenTexts, taken: SeenTexts) -> bool:
        """Adds it to the batch, unless it nearly repeats a text."""
        if self.sketch in batch or self.sketch in taken:
            return False
        batch.add(self.sketch)
        return True


class _Lots:
    """The documents with the lowest lots so far."""

    def __init__(self, size: int, taken: SeenTexts) -> None:
        self._kept, self._taken, self._highest = 2 * size, taken, 1.0
        self._entries: list[_Entry] = []

    def add(self, entries: list[_Entry]) -> None:
        self._entries += [entry for entry in entries if entry.lot < self._highest]
        if len(self._entries) > self._kept + SHORTLIST:
            self._entries = self.first(self._kept, SeenTexts())
            if len(self._entries) == self._kept:
                self._highest = self._entries[-1].lot

    def first(self, count: int, batch: SeenTexts) -> list[_Entry]:
        in_order = sorted(self._entries, key=attrgetter("lot"))
        return list(islice((entry for entry in in_order if entry.joins(batch, self._taken)), count))


class _Ranking:
    """A shortlist of the documents that would bring most.

    A phrase that the learner is unsure of is worth more if many documents have it, and a document costs its words.
    """

    def __init__(self, size: int, taken: SeenTexts, appraiser: Appraiser) -> None:
        self.strategy: Strategy = "rare" if appraiser.label else "instructive"
        self._kept, self._taken, self._appraiser = size + SHORTLIST, taken, appraiser
        self._weighs_words = appraiser.is_about_spans and not appraiser.label
        self._documents_with = array("I", [0]) * _SLOTS
        self._entries: list[_Entry] = []

    def add(self, entries: list[_Entry]) -> None:
        for entry, gains in zip(entries, self._appraiser.gains([one.document for one in entries]), strict=True):
            entry.gains = _by_slot(gains)
            if self._weighs_words:
                entry.cost = word_count(entry.document.text) + OPENING_WORDS
                for slot in entry.gains:
                    self._documents_with[slot] += 1
        self._entries += [entry for entry in entries if entry.gains]
        if len(self._entries) > 3 * self._kept:
            self._entries = self.best(self._kept, SeenTexts())

    def best(self, count: int, batch: SeenTexts, under_way: Sequence[Document] = ()) -> list[_Entry]:
        settled = map(_by_slot, self._appraiser.gains(under_way))
        return list(islice(self._in_turn(settled, batch), count))

    def _in_turn(self, settled: Iterable[dict[int, float]], batch: SeenTexts) -> Iterator[_Entry]:
        """Each is the best given those before it. Worth only falls, so only the leader's is worked out again."""
        left: dict[int, float] = defaultdict(lambda: 1.0)

        def worth(entry: _Entry) -> float:
            gains = entry.gains.items()
            return sum(gain * left[at] * sqrt(self._documents_with[at] or 1) for at, gain in gains) / entry.cost

        def settle(gains: dict[int, float]) -> None:
            for slot, gain in gains.items():
                left[slot] *= LEFT_TO_GAIN**gain

        for gains in settled:
            settle(gains)
        queue = sorted((-worth(entry), number, entry) for number, entry in enumerate(self._entries))
        while queue:
            before, number, entry = heapq.heappop(queue)
            if (now := -worth(entry)) > before:
                heapq.heappush(queue, (now, number, entry))
            elif entry.joins(batch, self._taken):
                settle(entry.gains)
                yield entry


def _by_slot(gains: Gains) -> dict[int, float]:
    return {hashed(subject) % _SLOTS: gain for subject, gain in gains.items() if gain >= LEAST_GAIN}


def _spread(*parts: list[Picked]) -> list[Picked]:
    """Evenly mixed, with each part in its own order."""
    places = [((at + 0.5) / len(part), one) for part in parts for at, one in enumerate(part)]
    return [one for _, one in sorted(places, key=lambda place: place[0])]
