"""BC5CDR's composite mentions in BioC: "skin and lung cancer" with both ids, then an annotation for each part."""

from collections.abc import Iterator

from annotator.formats.reading.checking import Quoted
from annotator.text.concepts import split_ids
from annotator.text.span import Span

ROLE, WHOLE, PART = "CompositeRole", "CompositeMention", "IndividualMention"


def folded(quoted: list[Quoted]) -> list[Quoted | None]:
    """Each composite with its parts' words, and None in the place of those parts. What does not add up stays."""
    result: list[Quoted | None] = list(quoted)
    for place, (whole, quote) in enumerate(quoted):
        if whole.attributes.get(ROLE) != WHOLE:
            continue
        ids = split_ids(whole.concept)
        following = quoted[place + 1 : place + 1 + len(ids)]
        parts = [(part.concept, words) for part, words in following if part.attributes.get(ROLE) == PART and words]
        if ids and sorted(one for one, _ in parts) == sorted(ids):
            in_order = tuple(parts.pop([one for one, _ in parts].index(wanted))[1] for wanted in ids)
            attributes = {name: value for name, value in whole.attributes.items() if name != ROLE}
            result[place] = whole.replace(attributes=attributes, parts=in_order), quote
            result[place + 1 : place + 1 + len(ids)] = [None] * len(ids)
    return result


def parts_of(whole: Span, text: str) -> list[tuple[Span, str]]:
    """Each part as a span with its words. There are none unless each has an id, and its words are in the whole."""
    if not whole.parts or len(ids := split_ids(whole.concept)) != len(whole.parts):
        return []
    found = []
    for concept, words in zip(ids, whole.parts, strict=True):
        pieces = list(_pieces(words, text, whole))
        if not pieces or len(pieces) < len(words.split()):
            return []
        found.append((Span.over(pieces, whole.label, attributes={ROLE: PART}, concept=concept), words))
    return found


def _pieces(words: str, text: str, whole: Span) -> Iterator[tuple[int, int]]:
    """Where the words stand, one after another. A piece takes in the space that parts it from the one before."""
    since = max(whole.start, text.rfind(words, whole.start, whole.end))
    for number, word in enumerate(words.split()):
        if (start := text.find(word, since, whole.end)) < 0:
            return
        yield since if number and text[since:start].isspace() else start, start + len(word)
        since = start + len(word)
