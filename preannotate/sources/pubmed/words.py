"""General word lists, to tell a person's name from an English or a technical word."""

import gzip
import re
from functools import cache
from itertools import repeat
from pathlib import Path

import msgspec

WORDS_FILE = Path(__file__).parents[2] / "presets" / "pubmed-queries" / "words.json.gz"
_AGENT = re.compile(r"(\w{5,})(?:ers?|ors?)")
_PREFIXED = re.compile(r"(?:anti|bio|cyber|hyper|micro|multi|nano|neuro|non|over|post|pre|sub|tele|under)(\w{4,})")


class WordLists(msgspec.Struct, frozen=True):
    english: frozenset[str]
    acronyms: frozenset[str]  # in capitals, and spelled like English words: AIDS
    surnames: frozenset[str]  # that are no ordinary words
    words_and_surnames: frozenset[str]  # West, Brown
    given_names: frozenset[str]
    technical: frozenset[str]  # the other words of MeSH and HGNC
    name_odds: dict[str, float]

    def is_known(self, word: str) -> bool:
        return word in self.english or word in self.technical or word.removesuffix("s") in self.technical

    def is_derived(self, word: str) -> bool:
        """Whether English makes this word of others, though no list has it: blocker, screener, biobank."""
        if (agent := _AGENT.fullmatch(word)) and {
            f"{agent[1]}ing",
            f"{agent[1]}ed",
        } <= self.english:
            return True
        return bool((built := _PREFIXED.fullmatch(word)) and built[1] in self.english)

    def likeness(self, word: str) -> float:
        """Above 0 if the word is spelled more like a surname than like a biomedical or English word."""
        runs = letter_runs(word)
        return sum(map(self.name_odds.get, runs, repeat(0))) / len(runs)


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def letter_runs(word: str) -> list[str]:
    """The word's character 3-grams and 4-grams, with its start and end marked."""
    marked = f"^{word}$"
    return [marked[at : at + size] for size in (3, 4) for at in range(len(marked) - size + 1)]


@cache
def word_lists() -> WordLists:
    return msgspec.json.decode(gzip.decompress(WORDS_FILE.read_bytes()), type=WordLists)
