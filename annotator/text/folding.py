"""Words without their case and accents."""

import re
import unicodedata

WORD = re.compile(r"[^\W_]+")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")


def is_mark(char: str) -> bool:
    """Whether this belongs to the letter before it: an accent, a vowel sign or a soft hyphen."""
    return char == "\xad" or unicodedata.category(char)[0] == "M"


def fold(text: str) -> str:
    """The text without case or accents. Its length may change, so never take offsets from it."""
    if text.isascii():
        return text.lower()
    apart = unicodedata.normalize("NFKD", text).casefold()
    return _NOT_ASCII.sub(lambda found: "" if is_mark(found[0]) else found[0], apart)


def phrase_key(phrase: str) -> str:
    """The phrase as its words, without case or accents: two spellings of one phrase share a key."""
    return " ".join(WORD.findall(fold(phrase)))
