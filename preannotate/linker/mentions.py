"""What a span says, with the short forms that its document defines spelled out."""

import re
from typing import NamedTuple

from annotator.text import Document, Span
from preannotate.learner.tokens import Tokens
from preannotate.vocabularies.names import LONGEST, Words, words_of

_SHORT = 10  # characters
_BRACKET = re.compile(r"\s*[(\[]")
_SHORT_FORM = re.compile(r"[A-Z][a-z]{1,2}|(?=.*[A-Z].*[A-Z])[\w-]{2,6}")
_ASIDE = re.compile(r"\s*[(\[]([^\s()\[\]]+)[)\]]?")
_PIECE = re.compile(r"[^\W_]+")


class Mention(NamedTuple):
    """Mentions that are equal have the same candidates."""

    label: str
    written: Words
    words: Words  # with long forms in the place of short ones
    long_form: str  # the same as text, if there is any
    is_short: bool = False  # it looks like a short form, and the document does not define it

    def may_abbreviate(self, other: "Mention") -> bool:
        """Whether its letters stand in that order in the other's, from the first on."""
        letters, (initial, *rest) = iter("".join(other.words)), list("".join(self.words))
        return self.is_short and not other.is_short and next(letters) == initial and all(one in letters for one in rest)


class Mentions:
    """Reads any span of a document."""

    def __init__(self, document: Document) -> None:
        self._text = document.text
        self._pairs = _bracketed(document)
        # Spans tell better than letters do where a long form starts.
        quotes = ((span.quote(self._text), before.quote(self._text)) for before, span in reversed(self._pairs))
        self._long_forms = _in_words(self._text) | {short: long for short, long in quotes if _abbreviates(short, long)}

    def of(self, span: Span) -> Mention:
        quote = span.quote(self._text)
        whole = self._long_forms.get(quote) or self._long_forms.get(quote.removesuffix("s"))
        plain = _ASIDE.sub(lambda aside: "" if aside[1] in self._long_forms else aside[0], quote)
        spelled = whole or _PIECE.sub(lambda piece: self._long_forms.get(piece[0], piece[0]), plain)
        written, words = words_of(quote)[:LONGEST], words_of(spelled)[:LONGEST]
        if words != written:
            return Mention(span.label, written, words, spelled)
        return Mention(span.label, written, words, "", bool(_SHORT_FORM.fullmatch(quote)))

    def pairs(self) -> list[tuple[Mention, Mention]]:
        """Each mention that opens a bracket right after one of its label, with that one."""
        return [(self.of(before), self.of(span)) for before, span in self._pairs]


def _in_words(text: str) -> dict[str, str]:
    tokens = Tokens(text)
    return {
        short: tokens.quote(*definition.long)
        for definition in tokens.definitions.values()
        for short in (tokens.quote(*place) for place in definition.mentions)
        if short != short.lower()
    }


def _bracketed(document: Document) -> list[tuple[Span, Span]]:
    spans = sorted(document.spans, key=lambda span: span.start)
    before = {
        (bracket.end(), span.label): span
        for span in reversed(spans)
        if (bracket := _BRACKET.match(document.text, span.end))
    }
    return [(before[span.start, span.label], span) for span in spans if (span.start, span.label) in before]


def _abbreviates(short: str, long: str) -> bool:
    if len(short) > min(_SHORT, len(long) - 1) or short == short.lower() or (short.istitle() and len(short) > 4):
        return False
    letters = [letter for letter in short.lower() if letter.isalpha()]
    return 2 * sum(letter in long.lower() for letter in letters) > len(letters)
