import re
import unicodedata

WORD = re.compile(r"[^\W_]+")


def phrase_key(phrase: str) -> str:
    """The phrase as its words, without case or accents: two spellings of one phrase share a key."""
    if not phrase.isascii():
        phrase = "".join(char for char in unicodedata.normalize("NFKD", phrase) if not unicodedata.combining(char))
    return " ".join(WORD.findall(phrase.casefold()))
