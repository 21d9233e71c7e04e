"""Which label the words around a span speak for, whatever its own words are: naive Bayes over the corpus's spans.

A phrase's usual label and the learner both go by its words, so both dispute a town's name where it stands for its team.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from math import log

from curation.doubts.finding.suspects import Suspect
from curation.doubts.finding.usage import TokenisedText
from preannotate.learner.tokens import Place

Clue = tuple[str, str]
PRIOR = 2.0  # a clue counts as if it had also stood beside so many spans of the usual mix of labels


class Surroundings:
    def __init__(self) -> None:
        self._labels, self._clues = Counter[str](), defaultdict[Clue, Counter[str]](Counter)

    def add(self, text: TokenisedText) -> None:
        """A document votes once for each clue and label."""
        self._labels.update(label for *_, label in text.spans)
        for clue, label in {(clue, span[2]) for span in text.spans for clue in _clues(text, span[:2])}:
            self._clues[clue][label] += 1

    def log_ratio(self, text: TokenisedText, suspect: Suspect) -> float:
        """Above 0 if the surroundings are more like those of the proposed label than of the span's own."""
        if suspect.kind != "relabel":
            return 0
        (first, stop, present), (*_, proposed) = suspect.removed[0], suspect.added[0]
        total, ratio = self._labels.total(), 0.0
        for clue in _clues(text, (first, stop)):
            counts = self._clues.get(clue, Counter()) - Counter([present])
            for label, sign in ((proposed, 1), (present, -1)):
                ratio += sign * log(counts[label] * total / max(self._labels[label], 1) + PRIOR)
        return ratio


def _clues(text: TokenisedText, place: Place) -> Iterator[Clue]:
    """On each side the next word, and the next two. All numbers are alike, and so are the spans of one label."""

    def word(at: int) -> str:
        if not 0 <= at < len(text.tokens):
            return "\n"
        if spans := text.touching((at, at + 1)):
            return f"[{min(span.label for span in spans)}]"
        return "0" if text.tokens.words[at].isdigit() else text.tokens.keys[at]

    first, stop = place
    left, right = word(first - 1), word(stop)
    yield from (("left", left), ("right", right), ("around", f"{left} {right}"))
    yield from (("two left", f"{word(first - 2)} {left}"), ("two right", f"{right} {word(stop + 1)}"))
