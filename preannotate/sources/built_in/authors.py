"""Authors that carry no tag: a surname with initials, with a given name, or alone."""

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from annotator.text import Span
from annotator.text.folding import fold
from preannotate.sources import NOTHING
from preannotate.sources.built_in import BuiltIn
from preannotate.sources.pubmed.syntax import AUTHOR
from preannotate.sources.pubmed.words import word_lists, word_set

PARTICLES = word_set("van von der den de del della di da dos du la le el al ter ten mc mac st")
INITIALS = r"(?:[A-ZÀ-Ý]\.\s?-?){1,2}[A-ZÀ-Ý]?|[A-ZÀ-Ý](?:-| )[A-ZÀ-Ý]|[A-ZÀ-Ý]{1,3}"
_NO_INITIALS = word_set("of in on to is as at by or an et vs de y ii iv and not the for")
_NAMES_FIRST = word_set(
    "john peter mike bob jack frank harry maria martin sally victor tom jimmy billy terry carol ken"
)
_WORD = re.compile(r"(?<![\w'’-])[^\W\d_]+(?:['’-][^\W\d_]{2,})*(?![\w*]|['’]s|-\w{2}|-\d)")
_AFTER = re.compile(rf"(?:,?\s{{1,3}}|-)({INITIALS})(?: (?:Jr|Sr|2nd|3rd))?(?![\w'’]|-\w|\.\w)", re.IGNORECASE)
_BEFORE = re.compile(r"(?<![\w.'’-])(?:(?:[A-Za-z]\.\s?){1,3}|(?:^|(?<=, ))[A-Z]{1,2} |^[a-z] )$")
_PARTICLES_BEFORE = re.compile(rf"(?<!\w)(?:(?:{'|'.join(PARTICLES)}) ){{1,3}}$", re.IGNORECASE)
_ENDS_NAME = re.compile(r"\.?\s*(?:$|[,;&)\"]|(?:and|or|et al)\b|\(?(?:19|20)\d\d)", re.IGNORECASE)
_YEAR = re.compile(r"\W{1,3}(?:19|20)\d\d\b")
_JOINT = re.compile(r"\s{0,3}(?:,|&| and )\s{0,3}", re.IGNORECASE)
_LISTED_BEFORE = re.compile(r"[a-z] [A-Z]{1,2}, $")
_ET_AL = re.compile(r",? et\.? al\b", re.IGNORECASE)
_EPONYM_OF = re.compile(
    r"[\s-]+(?:disease|syndrome|sign|test|scale|score|index|criteria|classification|procedure|operation|technique|method"
    r"|reaction|reagent|cell|lymphocyte|virus|gene|protein|receptor|kinase|tumou?r|fracture|effect|model|equation|stain"
    r"|rat|mice|mouse|study|trial|university|hospital|clinic|county)s?\b",
    re.IGNORECASE,
)


class Surname(IntEnum):
    """How much a word looks like a surname."""

    NO = 0
    POSSIBLE = 1  # counts with initials
    LIKELY = 2  # counts alone


class Author(NamedTuple):
    start: int
    end: int
    reason: str
    has_initials: bool = False


@lru_cache(50_000)
def as_surname(word: str) -> Surname:
    lists, plain = word_lists(), fold(word).replace("'", "").replace("’", "")
    if "-" in plain:
        parts = [as_surname(part) for part in word.split("-") if part.lower() not in PARTICLES]
        has_word = any(part in lists.english for part in word.split("-"))
        weakest = min(parts, default=Surname.NO)
        return max(parts) if weakest and not has_word else weakest
    is_plain = word.islower() or word.istitle() or re.fullmatch(r"(?:Ma?c|De|Di|La|Le|Van)[A-Z][a-z]+", word)
    if len(plain) < 2 or plain in _NO_INITIALS or not (is_plain or (word.isupper() and len(word) > 3)):
        return Surname.NO
    if lists.is_derived(plain) and (word.islower() or plain not in lists.surnames):
        return Surname.POSSIBLE
    if plain in lists.surnames:
        return Surname.LIKELY if len(plain) > 3 and (is_plain or len(plain) > 5) else Surname.POSSIBLE
    if plain in lists.words_and_surnames:
        return Surname.POSSIBLE
    likeness = lists.likeness(plain)
    if lists.is_known(plain):
        return Surname.POSSIBLE if likeness > 0.5 and plain not in lists.english else Surname.NO
    if likeness > 0.25 and len(plain) > 4 and is_plain:
        return Surname.LIKELY
    return Surname.POSSIBLE if likeness > -0.7 and len(plain) > 2 else Surname.NO


def find(query: str) -> Iterator[Span]:
    for author in found_in(query):
        yield Span(start_with_particles(query, author), author.end, AUTHOR, reason=author.reason)
        if author.has_initials:
            yield Span(author.start, author.end, NOTHING)  # initials are no abbreviations


def found_in(query: str) -> Iterator[Author]:
    """The authors in a query, without the particles before their names. The search for titles uses it too."""
    done, has_et_al = 0, _ET_AL.search(query)
    for word in _WORD.finditer(query):
        if (has_et_al or _may_start_name(word[0])) and word.start() >= done and (found := _author(query, word, done)):
            done = found.end
            yield found


def start_with_particles(query: str, author: Author) -> int:
    """Where the author's name starts once any "van der" before it is counted."""
    particles = _PARTICLES_BEFORE.search(query, max(0, author.start - 20), author.start)
    return particles.start() if particles else author.start


@lru_cache(50_000)
def _may_start_name(word: str) -> bool:
    return bool(as_surname(word)) or word.istitle() or word.lower() in word_lists().given_names


def _author(query: str, word: re.Match[str], earliest: int) -> Author | None:
    start, end = word.span()
    surname = as_surname(word[0])
    if _ET_AL.match(query, end):
        return Author(start, end, "stands before “et al”")
    if word[0].lower() in word_lists().given_names and len(word[0]) > 2:
        following = _WORD.match(query, end + 1) if query[end : end + 1] == " " else None
        if following and _is_full_name(word[0], following[0]) and not _initials_end(query, following):
            return Author(start, following.end(), "looks like a given name and a surname")
    if to := _initials_end(query, word):
        return Author(start, to, "looks like a surname with initials", has_initials=True)
    if not surname or _EPONYM_OF.match(query, end):
        return None
    before = _BEFORE.search(query, max(earliest, start - 10), start)
    if before and (surname is Surname.LIKELY or not word_lists().is_known(word[0].lower()) or word[0].istitle()):
        return Author(before.start(), end, "looks like initials and a surname", has_initials=True)
    if surname is Surname.LIKELY or _YEAR.match(query, end) or _is_in_list(query, word, earliest):
        return Author(start, end, "looks like a surname")
    return None


def _is_full_name(given: str, following: str) -> bool:
    """If both are words too, as in "rose hip", the first must be far better known as a name."""
    if given.lower() not in word_lists().english:
        return bool(as_surname(following))
    is_common_name = given.lower() in _NAMES_FIRST and following.lower() in word_lists().words_and_surnames
    return is_common_name or as_surname(following) is Surname.LIKELY


def _is_in_list(query: str, word: re.Match[str], last_author_end: int) -> bool:
    """Whether "and" or a comma joins a common surname to another author."""
    if word[0].lower() not in word_lists().words_and_surnames and word[0].lower() not in word_lists().surnames:
        return False
    following = _WORD.match(query, joint.end()) if (joint := _JOINT.match(query, word.end())) else None
    if following and as_surname(following[0]) is Surname.LIKELY:
        return True
    follows = last_author_end and _JOINT.fullmatch(query, last_author_end, word.start())
    return bool(follows and _ENDS_NAME.match(query, word.end()))


def _initials_end(query: str, word: re.Match[str]) -> int | None:
    after = _AFTER.match(query, word.end())
    if not after or word[0].lower() in PARTICLES - {"le", "du"} or _EPONYM_OF.match(query, after.end()):
        return None
    initials, surname = after[1], as_surname(word[0])
    is_last = bool(_ENDS_NAME.match(query, after.end()))
    if initials.lower() in _NO_INITIALS - {"y"} and not (initials.isupper() and is_last and not word[0].isupper()):
        return None
    if initials in ("AND", "OR", "NOT") or not (initials.isupper() or initials.islower() or is_last):
        return None
    if initials.isalpha() and len(initials) == 3:  # more often an abbreviation, unless in a list of authors
        fits = surname and initials.isupper() and query[after.end() : after.end() + 1] in (",", ".")
    elif word[0].istitle() and initials.isupper():
        is_listed = _LISTED_BEFORE.search(query, max(0, word.start() - 8), word.start())
        fits = surname or (is_last and (is_listed or word_lists().likeness(fold(word[0])) > 0.25))
    else:
        fits = surname is Surname.LIKELY or (surname and (is_last or not word_lists().is_known(fold(word[0]))))
    return word.end() + len(after[0].rstrip(" -." if after[0].count(".") == 1 else " -")) if fits else None


SOURCE = BuiltIn("Untagged authors", "Okafor TN, and words that are likely surnames.", find)
