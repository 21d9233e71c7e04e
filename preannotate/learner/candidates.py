"""The spans worth considering in a document, each described for the judge."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from math import log, log1p

import numpy as np

from preannotate.learner.case import Case, Labelled, has_label, origin
from preannotate.learner.features import hashed, shape_of
from preannotate.learner.judge import Described
from preannotate.learner.memory import COVERED, KEPT, LEFT, Record, Tallies
from preannotate.learner.tagger import Chances
from preannotate.learner.tokens import Place

POSSIBLE, LIKELY = 0.02, 0.15  # the tagger's chances that make a candidate here, and throughout the document
RASH, YOUNG = 8, 400  # spans learned, until which the tagger is doubted, and the memory leaned on
LABEL_SLOTS = 8
_UNSEEN = Record()


class Candidates:
    def __init__(
        self,
        case: Case,
        chances: Chances,
        phrases: Mapping[Place, Record],
        words: Mapping[str, Record],
        tallies: Tallies,
    ) -> None:
        self._case, self._tokens, self._chances = case, case.tokens, chances
        self._phrases, self._words, self._tallies = phrases, words, tallies
        tokens = case.tokens
        tagged = dict(chances.above(POSSIBLE))
        found = {*tagged, *case.static_at, *self._remembered(), *self._listed(), *self._defined()}
        self._mentions = tokens.mentions({tokens.key(first, stop) for first, stop, _ in found})
        likely = {(tokens.key(first, stop), label) for (first, stop, label), own in tagged.items() if own > LIKELY}
        found.update((*place, label) for key, label in likely for place in self._mentions[key])
        self.all = sorted(one for one in found if has_label(case.labels, one[2]))
        self._chance = {one: tagged.get(one) or chances.of(*one) for one in self.all}

    def record(self, candidate: Labelled) -> Record:
        return self._phrases.get(candidate[:2], _UNSEEN)

    def affinity(self, candidate: Labelled) -> float:
        """Given that these tokens are a span, a score for its having this label. The phrase's other mentions vote."""
        first, stop, label = candidate
        key, within = self._tokens.key(first, stop), self._chances.within[:, self._chances.chain(label)]
        places = [(first, stop), *self._mentions.get(key, ())]
        if definition := self._tokens.definitions.get(key):
            places += [definition.long] * len(places)
        tagged = sum(log(within[since:to].mean() + 1e-9) for since, to in places) / len(places)
        return tagged + log(self.record(candidate).count(label) + 0.1)

    def _remembered(self) -> Iterable[Labelled]:
        for place, record in self._phrases.items():
            for label, count in record.counts.items():
                if label not in (LEFT, COVERED) and count * 4 >= record.count(LEFT):
                    yield *place, label

    def _listed(self) -> Iterable[Labelled]:
        for place, kinds in self._case.terms.items():
            for kind in kinds:
                for label in self._tallies.counts.get(kind, ()):
                    if self._tallies.rate(kind, label, 0) > 0.2:
                        yield *place, label

    def _defined(self) -> Iterable[Labelled]:
        for (first, stop), mentions in self._tokens.definitions.values():
            within = self._chances.within[first:stop].mean(0)
            for label in self._chances.labels:
                chain = self._chances.chain(label)
                if max(within[chain], self._chances.closes[stop - 1, chain]) > 0.1:
                    yield from ((*place, label) for place in [(first, stop), *mentions])

    def described(self, spans_learned: int) -> Described:
        tokens = self._tokens
        keys = {one: (tokens.key(*one[:2]), one[2]) for one in self.all}
        alike: dict[tuple[str, str], list[Labelled]] = defaultdict(list)
        for one, key in keys.items():
            alike[key].append(one)
        self._usual = {key: sum(map(self._chance.__getitem__, own)) / len(own) for key, own in alike.items()}
        self._short_forms = {tokens.key(*long): short for short, (long, _) in tokens.definitions.items()}
        of_phrase = {key: self._of_phrase(*key, own) for key, own in alike.items()}
        usual_phrases = [place for place, one in self._phrases.items() if one.decided > 2 * one.count(LEFT)]
        neighbours = [
            _Neighbours((*one[:2], self._usual[key], one) for one, key in keys.items()),
            _Neighbours((*place, 1, None) for place in usual_phrases),
            _Neighbours((*place, 1, None) for place in self._case.terms),
            _Neighbours((*one[:2], self._kept(one), one) for one in self._case.static_at),
        ]
        numbers, names, priors = [], [], []
        for one, key in keys.items():
            around = [value for own in neighbours for value in own.around(one)]
            numbers.append([*self._of_mention(one), *of_phrase[key], *around])
            names.append([hashed(f"{slot} {one[2]} {name}") for slot, name in enumerate(self._names(one))])
            priors.append(self._prior(one, spans_learned, is_part=bool(around[3])))
        return Described(np.array(priors, np.float32), np.array(numbers, np.float32), np.array(names, np.uint32))

    def _kept(self, candidate: Labelled) -> float:
        span = self._case.static_at.get(candidate)
        return self._tallies.rate(origin(span), KEPT, 0.9) if span else 0

    def _prior(self, candidate: Labelled, spans_learned: int, *, is_part: bool) -> float:
        """The log odds that the judge starts from. A young tagger is rash, so memory and static spans stand in."""
        record = self.record(candidate)
        chance = self._chance[candidate] * spans_learned / (spans_learned + RASH)
        trust = 0 if is_part else max(0, 1 - spans_learned / YOUNG)
        informed = (record.count(candidate[2]) + 0.7 * max(chance, self._kept(candidate))) / (record.decided + 0.7)
        return _logit(trust * informed + (1 - trust) * chance)

    def _of_mention(self, candidate: Labelled) -> list[float]:
        first, stop, label = candidate
        tokens, chances, chance = self._tokens, self._chances, self._chance[candidate]
        chain = chances.chain(label)
        within = chances.within[first:stop, chain].tolist()
        rival = max(total - own for total, own in zip(chances.within_any[first:stop].tolist(), within, strict=True))
        rates = [self._tallies.rate(kind, label, 0.1) for kind in self._case.terms.get((first, stop), ())]
        quote = tokens.quote(first, stop)
        return [
            *(chance, _logit(chance) / 3, min(within), max(within), _logit(max(within)) / 3, rival),
            *(chances.opens[first, chain], chances.closes[stop - 1, chain]),
            *(bool(rates), min(rates, default=0), max(rates, default=0)),
            *(candidate in self._case.static_at, self._kept(candidate)),
            *(quote.isupper(), quote.islower(), len(quote) < 4, quote.count("(") != quote.count(")")),
            tokens.joined[first] and tokens.words[first - 1].isalnum(),
            stop < len(tokens) and tokens.joined[stop] and tokens.words[stop].isalnum(),
        ]

    def _of_phrase(self, key: str, label: str, alike: list[Labelled]) -> list[float]:
        first, stop, _ = alike[0]
        record, usual, chain = self.record(alike[0]), self._usual[key, label], self._chances.chain(label)
        right, left = record.count(label), record.count(LEFT)
        chances = [self._chance[one] for one in alike]
        within = sum(self._chances.within[since:to, chain].sum() for since, to, _ in alike) / (stop - first)
        words = [self._words[word] for word in self._tokens.keys[first:stop]]
        shares = [(word.count(label) + 0.1) / (word.seen + 0.5) for word in words]
        short = self._short_forms.get(key)
        return [
            *map(log1p, (right, left, record.count(COVERED), record.decided - right - left)),
            *(record.seen > 0, right / (record.decided + 0.5), left / (record.decided + 0.5), label in record.latest),
            *(min(chances), max(chances), chances[0], usual, _logit(usual) / 3, within / len(alike)),
            *(log(len(self._mentions[key])), first < self._tokens.passages[0][1], stop - first == 1, log(stop - first)),
            *(min(shares), max(shares), shares[0], shares[-1]),
            *(sum(not word.seen for word in words) / len(words), log1p(min(word.seen for word in words)) / 2),
            *self._of_long_form(key, label),
            *(short is not None, self._usual.get((short or "", label), 0)),
            *(chain % LABEL_SLOTS == slot for slot in range(LABEL_SLOTS)),
        ]

    def _of_long_form(self, key: str, label: str) -> list[float]:
        if key not in self._tokens.definitions:
            return [0] * 6
        (first, stop), chances = self._tokens.definitions[key].long, self._chances
        chain, record = chances.chain(label), self.record((first, stop, label))
        return [
            *(1, chances.closes[stop - 1, chain], chances.within[first:stop, chain].mean()),
            *(chances.of(first, stop, label), self._usual.get((self._tokens.key(first, stop), label), 0)),
            record.count(label) / (record.seen + 0.5),
        ]

    def _names(self, candidate: Labelled) -> list[object]:
        first, stop, _ = candidate
        keys, kinds = self._tokens.keys, self._case.terms.get((first, stop), [""])
        static = self._case.static_at.get(candidate)
        return [
            *(keys[first], keys[stop - 1], keys[first - 1 : first], keys[stop : stop + 1]),
            *(keys[first][:4], keys[stop - 1][-3:], keys[stop - 1][-5:], (keys[first], stop - first > 1)),
            *(kinds[0], kinds[-1], kinds, static and origin(static)),
            shape_of(self._tokens.quote(first, stop)[:30]),
        ]


class _Neighbours:
    """Weighted places, to be looked up by the tokens that they cover."""

    def __init__(self, places: Iterable[tuple[int, int, float, Labelled | None]]) -> None:
        self._covering: dict[int, list[tuple[int, int, float, Labelled | None]]] = {}
        for one in places:
            for at in range(one[0], one[1]):
                self._covering.setdefault(at, []).append(one)

    def around(self, candidate: Labelled) -> tuple[float, float, float]:
        """The heaviest other that lies around the candidate, inside it, and on just the same tokens."""
        first, stop, _ = candidate
        outer = inner = same = 0.0
        for at in range(first, stop):
            for since, to, weight, other in self._covering.get(at, ()):
                if since == first and to == stop:
                    same = same if other == candidate else max(same, weight)
                elif since <= first and stop <= to:
                    outer = max(outer, weight)
                elif first <= since and to <= stop:
                    inner = max(inner, weight)
        return outer, inner, same


def _logit(chance: float) -> float:
    chance = min(max(chance, 0.001), 0.999)
    return log(chance / (1 - chance))
