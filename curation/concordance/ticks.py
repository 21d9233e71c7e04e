"""Which of a search's lines an action is for."""

from collections.abc import Iterator

from msgspec import Struct

from annotator.progress import ProgressCallback
from curation.concordance.lines import Line
from curation.concordance.search import Search


class Ticks(Struct, frozen=True, omit_defaults=True):
    """Lines by their keys: `only` these, or else all, and in either case not those `besides`."""

    only: frozenset[str] | None = None
    besides: frozenset[str] = frozenset()

    def among(self, candidates: list[int]) -> list[int]:
        if self.only is None:
            return candidates
        ticked = {key.partition(".")[0] for key in self.only}
        return [pk for pk in candidates if str(pk) in ticked]

    def lines(self, search: Search, progress: ProgressCallback) -> Iterator[tuple[int, list[Line]]]:
        """Each document that has any, with them."""
        ids = self.among(search.candidates)
        for done, (pk, lines) in enumerate(search.lines_in(ids)):
            progress(done, len(ids))
            if self.only is not None or self.besides:
                lines = [
                    one for one in lines if one.key not in self.besides and (self.only is None or one.key in self.only)
                ]
            if lines:
                yield pk, lines
