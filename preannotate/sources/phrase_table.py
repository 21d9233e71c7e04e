"""Finds many phrases in many texts at once, as arrays of numbers.

Texts are cut into words where they stand, and only the words are folded, so no offset has to be mapped back. Each
word becomes the hash of its stem, and a phrase's hash grows word by word, for every position in one step.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

import numpy as np

from annotator.chunks import chunked
from annotator.text.scripts import characters, set_apart
from preannotate.sources.spelling import spaced, stem_hash, stem_hashes

_MIX = 0x9E3779B97F4A7C15
_IS_PHRASE, _GOES_ON = 1, 2
_FIRST_UNSPACED = 0xE01


class Words:
    """The words of some texts joined into one, with their offsets there and the text that each is in."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.joined = " ".join(texts)
        apart = spaced(self.joined)
        in_word = np.frombuffer(f" {apart} ".encode("ascii", "replace"), np.uint8) != ord(" ")
        edges = np.flatnonzero(in_word[1:] != in_word[:-1])
        self.starts, self.ends = edges[::2], edges[1::2]
        if not apart.isascii() and np.frombuffer(apart.encode("utf-32-le"), np.uint32).max() >= _FIRST_UNSPACED:
            cuts = np.fromiter(chain.from_iterable(found.span() for found in characters().finditer(apart)), np.int64)
            self.starts = np.union1d(self.starts, cuts[in_word[cuts + 1]])
            self.ends = np.union1d(self.ends, cuts[in_word[cuts]])
            apart = set_apart(apart)
        self.strings = apart.split()
        self.text_starts = np.cumsum(np.fromiter(chain([-1], map(len, texts)), np.int64) + 1)
        self.first_words = self.starts.searchsorted(self.text_starts)  # of each text, and one past the last
        self.texts = np.repeat(np.arange(len(texts)), np.diff(self.first_words))

    def hyphenated(self) -> tuple[np.ndarray, np.ndarray]:
        """The words that a hyphen joins to the next, and the hash of the two as one word: IL-6 for IL6."""
        chars = np.frombuffer(self.joined.encode("ascii", "replace"), np.uint8)
        at = np.flatnonzero((chars[self.ends[:-1]] == ord("-")) & (self.starts[1:] - self.ends[:-1] == 1))
        return at, _hashes([self.strings[word] + self.strings[word + 1] for word in at.tolist()])


def _hashes(words: list[str]) -> np.ndarray:
    return np.fromiter(map(stem_hash, words), np.int64, len(words)).view(np.uint64)


@lru_cache(1)
def _words(texts: tuple[str, ...]) -> tuple[Words, np.ndarray, tuple[np.ndarray, np.ndarray]]:
    """A pipeline's dictionaries look at the same texts one after the other."""
    words = Words(texts)
    return words, _hashes(words.strings), words.hyphenated()


class PhraseTable:
    """The sorted hashes of some phrases' stems, to look texts and single phrases up in."""

    def __init__(self, phrases: Sequence[str]) -> None:
        # One byte for each value of a hash's top bits rules most positions out without a search.
        bits = min(26, max(12, len(phrases).bit_length() + 5))
        self._shift, self._flags = 64 - bits, np.zeros(1 << bits, np.uint8)
        parts = list(map(self._enter, chunked(phrases, 5_000)))
        hashes = np.concatenate([*parts, np.array([2**64 - 1], np.uint64)])  # so that no search runs off the end
        self._places = hashes.argsort(kind="stable")
        self._hashes = hashes[self._places]

    def _enter(self, phrases: Sequence[str]) -> np.ndarray:
        """Returns the phrases' hashes, and flags them and those of their beginnings."""
        words = Words(phrases)
        stems = np.array(stem_hashes(words.strings), np.int64).view(np.uint64)
        first, lengths = words.first_words[:-1], np.diff(words.first_words)
        hashes = np.zeros(len(phrases), np.uint64)
        growing, length = np.flatnonzero(lengths), 0
        while growing.size:
            hashes[growing] = (hashes[growing] + stems[first[growing] + length]) * _MIX
            length += 1
            growing = growing[lengths[growing] > length]
            self._flags[hashes[growing] >> self._shift] |= _GOES_ON
        self._flags[hashes >> self._shift] |= _IS_PHRASE
        return hashes

    def find(self, texts: Sequence[str]) -> list[list[tuple[int, int]]]:
        """For each text, where its words have the stems of some phrase. The places may overlap."""
        words, stems, (hyphenated, as_one) = _words(tuple(texts))
        joined = hyphenated[self._has(as_one * _MIX)]
        firsts, lasts = [joined], [joined + 1]
        last, hashes, length = np.arange(len(stems)), stems * _MIX, 0
        while last.size:
            flags = self._flags[hashes >> self._shift]
            likely = np.flatnonzero(flags & _IS_PHRASE)
            lasts.append(last[likely[self._has(hashes[likely])]])
            firsts.append(lasts[-1] - length)
            going = np.flatnonzero(flags & _GOES_ON)
            going = going[last[going] + 1 < words.first_words[words.texts[last[going]] + 1]]
            last, length = last[going] + 1, length + 1
            hashes = (hashes[going] + stems[last]) * _MIX
        first, last = np.concatenate(firsts), np.concatenate(lasts)
        order = first.argsort(kind="stable")
        first, last = first[order], last[order]
        offsets = words.text_starts[words.texts[first]]
        places = list(zip((words.starts[first] - offsets).tolist(), (words.ends[last] - offsets).tolist(), strict=True))
        cuts = first.searchsorted(words.first_words).tolist()
        return [places[cuts[text] : cuts[text + 1]] for text in range(len(texts))]

    def alike(self, phrase: str) -> list[int]:
        """The places, in the list given at first, of the phrases with the same stems."""
        value = 0
        for word in set_apart(spaced(phrase)).split():
            value = (value + stem_hash(word)) * _MIX % 2**64
        if not self._flags[value >> self._shift] & _IS_PHRASE:
            return []
        key = np.uint64(value)
        return self._places[self._hashes.searchsorted(key) : self._hashes.searchsorted(key, "right")].tolist()

    def _has(self, hashes: np.ndarray) -> np.ndarray:
        return self._hashes[self._hashes.searchsorted(hashes)] == hashes
