"""Train, dev and test sets that keep the sentences of a source, and all annotators' copies, together."""

import random
import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from tempfile import TemporaryFile

from msgspec import Struct

from annotator.errors import InputError
from annotator.formats.notices import Notices
from annotator.formats.writing.spool import spool, spooled
from annotator.text.document import Document
from annotator.text.pick_marks import is_targeted

SETS = ("train", "dev", "test")
LARGEST_RATIO = 20  # up to this sum, shares are a ratio, such as 8/1/1 or 0.8/0.2, and above it per cent
UNFAIR = "Documents in dev or test that a learner picked, so that scores there do not stand for the pool"


class Splits(Struct, frozen=True):
    shares: tuple[float, float, float] = (80, 10, 10)
    seed: int = 1

    @classmethod
    def parse(cls, shares: str, seed: int = 1) -> "Splits":
        """From what a person types: 80/10/10, or 80/20 for train and test alone."""
        parts = re.split(r"\s*[/,:; ]\s*", shares.replace("%", "").strip())
        if len(parts) not in (2, 3) or not all(re.fullmatch(r"\d{1,9}(\.\d+)?", part) for part in parts):
            raise InputError("Give the shares of train, dev and test, such as 80/10/10.", field="splits")
        train, *dev, test = map(float, parts)
        if not train:
            raise InputError("The share of the training set cannot be 0.", field="splits")
        total = train + sum(dev) + test
        if total > LARGEST_RATIO and not 99 <= total <= 101:  # 33/33/33 is as good as 100
            raise InputError(
                f"{shares} adds up to {total:g}. Give shares that make 100, such as 80/10/10.", field="splits"
            )
        return cls((train, sum(dev), test), seed)

    def sets(self, documents: Iterable[Document], notices: Notices) -> Iterator[tuple[str, Iterator[Document]]]:
        """Each set's name and documents, to be used in turn. The documents wait in a temporary file."""
        sizes: Counter[str] = Counter()
        targeted: Counter[str] = Counter()
        with TemporaryFile() as waiting:
            for document in spool(documents, waiting):
                sizes[document.source or document.id] += 1
                if is_targeted(document.meta):
                    targeted[document.source or document.id] += 1
            chosen = self._assign(sizes, targeted)
            notices.add(UNFAIR, count=sum(count for source, count in targeted.items() if chosen[source]))
            for index, name in enumerate(SETS):
                if index in chosen.values():
                    yield name, _members(spooled(waiting), chosen, index)
                elif self.shares[index]:
                    notices.add("Sets not written because there are too few source documents", name)

    def _assign(self, sizes: Counter[str], targeted: Container[str]) -> dict[str, int]:
        """Each source, in a seeded order, goes to the set that is furthest below its share.

        Those that a learner picked are no fair test, so they first take what room the training set has.
        """
        sources = sorted(sizes)
        random.Random(self.seed).shuffle(sources)
        wanted = [index for index, share in enumerate(self.shares) if share]
        filled, chosen = [0, 0, 0], {}
        room = sizes.total() * self.shares[0] / sum(self.shares)
        for source in sources:
            if source in targeted and filled[0] + sizes[source] <= room:
                chosen[source] = 0
                filled[0] += sizes[source]
        for source in [one for one in sources if one not in chosen]:
            chosen[source] = index = min(wanted, key=lambda index: filled[index] / self.shares[index])
            filled[index] += sizes[source]
        return chosen


def _members(documents: Iterable[Document], chosen: dict[str, int], index: int) -> Iterator[Document]:
    return (document for document in documents if chosen[document.source or document.id] == index)
