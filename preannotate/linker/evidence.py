"""What speaks for each concept that a mention may mean."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

from rapidfuzz import fuzz, process

from annotator.text.span import NO_CONCEPT
from annotator.wording import some
from preannotate.linker.choices import Choice, Choices, cues_of
from preannotate.linker.mentions import Mention
from preannotate.linker.weights import WEIGHTS
from preannotate.vocabularies.index import Index, Name
from preannotate.vocabularies.names import UNKNOWN_WORD, Likeness, Words, closed, likeness

NEAR_NAMES, NEAR_CHOICES = 30, 20


class Evidence:
    """Signs for one concept, by the names in `weights.py`, and what to tell a person about them."""

    def __init__(self) -> None:
        self.signs: dict[str, float] = {}
        self.reasons: dict[str, str] = {}  # by sign

    def add(self, sign: str, strength: float, reason: str = "", **beside: float) -> None:
        """Keeps the strongest of a kind, with the signs that come with it."""
        if strength > self.signs.get(sign, 0):
            self.signs |= {sign: strength, **beside}
            self.reasons[sign] = reason

    @property
    def odds(self) -> float:
        """Against "none of these"."""
        return math.exp(WEIGHTS["any"] + sum(WEIGHTS[sign] * strength for sign, strength in self.signs.items()))

    @property
    def reason(self) -> str:
        return next((self.reasons[sign] for sign in WEIGHTS if self.reasons.get(sign)), "")


Found = defaultdict[str, Evidence]  # by concept


class Gatherer:
    """Asks one label's vocabularies, and the team's choices."""

    def __init__(self, indexes: Sequence[Index], choices: Choices) -> None:
        self._indexes, self._choices = indexes, choices
        self._rarities: dict[str, float] = {}
        # A corpus repeats its phrases, and a vocabulary never changes.
        self._names = lru_cache(5_000)(self._find_names)

    def gather(self, mention: Mention, without: str) -> Found:
        found = Found(Evidence)
        cued = self._choices.cued(mention.label, cues_of(mention.words) | cues_of(mention.written), without)
        same = _same(mention.words, cued)
        for concept, count, share in same:
            found[concept].add("chosen", share, f"chosen for these words in {some(count, 'document')}", ever_chosen=1.0)
        self._add_near_choices(found, mention.words, cued)
        self._add_names(found, mention.words)
        for evidence in (one for one in found.values() if "chosen" not in one.signs):
            evidence.add("short_guess", float(mention.is_short and not evidence.signs.get("heading")))
            evidence.add("passed_over", math.log1p(sum(count for _, count, _ in same)))
        if mention.long_form:
            for concept, count, share in _same(mention.written, cued):
                found[concept].add("short_chosen", share, f"chosen for the short form in {some(count, 'document')}")
            for name in self._spelled(mention.written):
                found[name.concept.id].add("short_named", 1.0, f"“{name.text}” is one of its names")
        for concept, count in self._choices.uses(mention.label, list(found), without).items():
            if count and concept != NO_CONCEPT:
                found[concept].add("used", 1.0)
        return found

    def _likeness(self, words: Words, other: Words) -> Likeness:
        return likeness(words, other, lambda word: self._rarities.get(word, UNKNOWN_WORD))

    def _add_near_choices(self, found: Found, words: Words, cued: Mapping[Choice, int]) -> None:
        choices = sorted(cued)
        phrases = [choice.phrase for choice in choices]
        scorers: tuple[Callable[..., float], ...] = (fuzz.token_sort_ratio, fuzz.token_set_ratio)
        places = {
            at
            for scorer in scorers
            for _, _, at in process.extract(" ".join(words), phrases, scorer=scorer, limit=NEAR_CHOICES)
        }
        near = [choices[at] for at in sorted(places)]
        self._weigh(words, *(choice.words for choice in near))
        for choice in near:
            alike, covered, covering = self._likeness(words, choice.words)
            evidence, reason = found[choice.concept], "chosen for similar words"
            evidence.add("near_choice", alike, reason)
            evidence.add("nearest", alike, reason, covered=covered, covering=covering)

    def _add_names(self, found: Found, words: Words) -> None:
        names = self._names(words)
        is_named = any(exact for _, exact, _ in names)
        for name, exact, (alike, covered, covering) in names:
            evidence = found[name.concept.id]
            reason = f"“{name.text}” is one of its names" if exact else f"its name “{name.text}” is similar"
            evidence.add("near_name", alike, reason, minor=name.concept.minor)
            evidence.add("nearest", alike, reason, covered=covered, covering=covering)
            for parent in () if is_named else name.concept.parents:
                found[parent].add("parent", alike, f"it is broader than “{name.concept.name}”")
            if exact:
                evidence.add("borrowed_name" if name.is_borrowed else "own_name", 1.0, reason, heading=name.place == 0)

    def _find_names(self, words: Words) -> list[tuple[Name, bool, Likeness]]:
        exact, near = self._spelled(words), [name for index in self._indexes for name in index.near(words, NEAR_NAMES)]
        # "severe renal failure" may be "renal failure", however many long names are nearer by their letters.
        near += [name for cut in range(1, min(len(words), 4)) for name in self._spelled(words[cut:])]
        self._weigh(words, *(name.words for name in near))
        exact += [name for name in near if sorted(name.words) == sorted(words) and not any(map(str.isdigit, words))]
        return [(name, True, Likeness(1.0, 1.0, 1.0)) for name in exact] + [
            (name, False, self._likeness(words, name.words)) for name in near
        ]

    def _spelled(self, words: Words) -> list[Name]:
        return [name for index in self._indexes for name in index.spelled(words)]

    def _weigh(self, *phrases: Words) -> None:
        """Looks up the words' rarities, all at once."""
        if new := {word for words in phrases for word in words if word not in self._rarities}:
            self._rarities |= dict.fromkeys(new, UNKNOWN_WORD)
            for index in self._indexes:
                self._rarities |= index.rarities(new)


def _same(words: Words, cued: Mapping[Choice, int]) -> list[tuple[str, int, float]]:
    """Each concept that was chosen for just these words, how often, and its share."""
    spelling, counts = closed(words), Counter[str]()
    for choice, count in cued.items():
        if choice.phrase[0] == spelling[0] and closed(choice.words) == spelling:
            counts[choice.concept] += count
    return [(concept, count, count / counts.total()) for concept, count in counts.items()]
