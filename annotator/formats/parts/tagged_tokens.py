"""Tokens with tags, as CoNLL files and data sets have them: the text that they make, and the spans on it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from annotator.formats.reading.inputs import InputFile
from annotator.text.annotations import distinct
from annotator.text.document import Document
from annotator.text.scripts import UNSPACED, UNSPACED_SIGNS
from annotator.text.span import Span

UNNAMED = "Entity"  # the label of bare B and I tags
OUTSIDE = {"O", "o", "0", "_", "-", "*", ""}
_PLACED = re.compile(r"([BIMESLUW])(?:[-_](.+))?|([bi])-(.+)|(\w{2,})[-_]([BI])")
_SEVERAL = re.compile(r"[|;](?=[BIMESLU]-|O(?:[|;]|$))")  # B-DNA|B-protein
_LABEL = re.compile(r"[^\W\d_][\w./:-]{0,60}")
_PHRASES = {"NP", "VP", "PP", "ADJP", "ADVP", "SBAR", "PRT", "CONJP", "INTJ", "LST", "UCP", "NC", "VC", "PC"}
_UNSPACED = re.compile(f"[{UNSPACED}{UNSPACED_SIGNS}]")


class Tag(NamedTuple):
    label: str
    continues: bool  # a span of this label that is open
    stays_open: bool


class Sentence(NamedTuple):
    tokens: Sequence[str]
    layers: Sequence[Sequence[str]]  # each has a tag for every token
    text: str = ""  # with the true spacing, if the file gives it
    glued: frozenset[int] = frozenset()  # the tokens that no space follows


@lru_cache(maxsize=4096)
def is_tag(cell: str) -> bool:
    """Whether it says where in a span its token stands, or that it stands in none."""
    return cell in OUTSIDE or bool(_PLACED.fullmatch(cell)) or cell.startswith("O|")


@lru_cache(maxsize=4096)
def _meaning(cell: str) -> tuple[Tag, ...]:
    tags = []
    for one in _SEVERAL.split(cell):
        if one not in OUTSIDE:
            match = _PLACED.fullmatch(one)
            place = (match[1] or match[3] or match[6]).upper() if match else "I"
            label = (match[2] or match[4] or match[5] or UNNAMED) if match else one
            tags.append(Tag(label, place in "IMEL", place in "BIM"))
    return tuple(tags)


def tag_style(cells: Iterable[str]) -> str:
    """Tags such as B-Drug are "placed", and labels among O's are "bare". What are no tags have no style."""
    counts = Counter(cells)
    inside = {cell: count for cell, count in counts.items() if cell not in OUTSIDE}
    total, placed = counts.total(), sum(count for cell, count in inside.items() if is_tag(cell))
    others = sum(inside.values()) - placed
    # Queries such as "vitamin E" end in a bare letter too.
    sure = any(len(cell) > 2 and is_tag(cell) for cell in inside) or (counts["O"] and {"B", "I"} <= inside.keys())
    if placed and others <= min(placed, 0.1 * total) and (sure or 2 * counts["O"] >= total):
        return "placed"
    if not inside:
        return "bare" if counts["O"] else ""
    named = all(map(_LABEL.fullmatch, inside)) and any(len(cell) > 2 for cell in inside)
    usual = 3 * counts["O"] >= total if all(cell[0].isupper() for cell in inside) else counts["O"] > max(2, total / 2)
    return "bare" if named and usual and others > placed else ""


def are_phrases(cells: Iterable[str]) -> bool:
    """Whether these tags mark noun and verb phrases, as the third column of CoNLL-2003 does."""
    labels = {tag.label for cell in set(cells) for tag in _meaning(cell)}
    return bool(labels & {"NP", "VP", "NC"}) and labels <= _PHRASES


def tagged_document(sentences: Iterable[Sentence], file: InputFile, where: str) -> Document:
    """A line for each sentence, with the spans of all its layers."""
    texts, spans, offset = [], list[Span](), 0
    for sentence in sentences:
        found = _found_in(sentence.text, sentence.tokens) if sentence.text else None
        if sentence.text and found is None:
            file.note("Texts made from their tokens, since the text that the file gives has other words", where)
        text, starts = (sentence.text, found) if found is not None else _joined(sentence)
        for layer in sentence.layers:
            for first, last, label in _runs(layer):
                start, end = starts[first], starts[last] + len(sentence.tokens[last])
                words = text[start:end]
                if trimmed := words.strip():
                    start += offset + words.index(trimmed)
                    spans.append(Span(start, start + len(trimmed), label))
                else:
                    file.note("Spans left out because they cover no text", where)
        if text:
            texts.append(text)
            offset += len(text) + 1
    return Document("", "\n".join(texts), distinct(spans) if len(spans) > 1 else tuple(spans))


def _runs(tags: Sequence[str]) -> Iterable[tuple[int, int, str]]:
    """The first and last token of each span, and its label."""
    runs: list[tuple[int, int, str]] = []
    opened: dict[str, int] = {}  # where in `runs`
    for index, cell in enumerate(tags):
        if cell == "O":
            continue
        for label, continues, stays_open in _meaning(cell):
            place = opened.pop(label, -1)
            if continues and place >= 0 and runs[place][1] == index - 1:
                runs[place] = (runs[place][0], index, label)
            else:
                place = len(runs)
                runs.append((index, index, label))
            if stays_open:
                opened[label] = place
    return runs


def _found_in(text: str, tokens: Sequence[str]) -> list[int] | None:
    """Where each token starts, if the text is these tokens and white space."""
    starts, end = [], 0
    for token in tokens:
        start = text.find(token, end) if token.strip() else end
        if start < 0 or text[end:start].strip():
            return None
        starts.append(start)
        end = start + len(token) if token.strip() else end
    return None if text[end:].strip() else starts


def _joined(sentence: Sentence) -> tuple[str, list[int]]:
    """The text, and where each token starts in it."""
    tokens, text = sentence.tokens, " ".join(sentence.tokens)
    plain = not sentence.glued and all(tokens) and (text.isascii() or not _UNSPACED.search(text))
    parts, starts, end = [], [], 0
    if plain:
        for token in tokens:
            starts.append(end)
            end += len(token) + 1
        return text, starts
    for gap, token in zip(_gaps(sentence), tokens, strict=True):
        parts.append(gap + token)
        starts.append(end + len(gap))
        end += len(parts[-1])
    return "".join(parts), starts


def _gaps(sentence: Sentence) -> Iterator[str]:
    """What stands before each token. Where each is one character, the blank ones are the only spaces."""
    by_character = all(len(token) <= 1 for token in sentence.tokens)
    before, spaced = "", False
    for index, token in enumerate(sentence.tokens):
        if not token:
            spaced = True
            yield ""
            continue
        glued = by_character or index - 1 in sentence.glued or _UNSPACED.search(before[-1:] + token[0])
        yield " " if before and (spaced or not glued) else ""
        before, spaced = token, False
