"""Cuts documents into sentences, and puts sentences' annotations back on the whole text."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import filterfalse, groupby, pairwise
from operator import itemgetter, methodcaller
from typing import NamedTuple

from annotator.text.annotations import Annotations, Relation
from annotator.text.boundaries import guess_language, sentence_bounds
from annotator.text.cleaning import furniture_bounds
from annotator.text.concept_homes import Mentions, Pair, homes, pair_of
from annotator.text.document import Document, Section
from annotator.text.sections import find_sections, is_product_information
from annotator.text.span import Span

Part = tuple[int, int, str]  # start, end and name


class EarlierSplit(NamedTuple):
    """The sentences that a text has already, in order. They cannot change, since there may be work on them."""

    parts: Sequence[Part]
    homes: Mapping[Pair, int]  # the start of the one that has the relations between each pair of concepts


NOT_SPLIT = EarlierSplit((), {})


def split_documents(
    documents: Iterable[Document],
    language: str = "",
    earlier_split: Callable[[list[Document]], EarlierSplit] = lambda copies: NOT_SPLIT,
) -> Iterator[tuple[Document, list[Document]]]:
    """Each source text with its sentences, which are exact slices of it.

    No new cut falls inside a span, or between two that a relation joins. What lies across an earlier cut is in no
    sentence: see `across_cuts`. Annotators' copies of a document that follow each other are cut alike. Each sentence
    has its text's categories, as it has its metadata.
    """
    for _, group in groupby(documents, key=lambda document: (document.id, document.text)):
        copies = list(group)
        text, earlier = copies[0].text, earlier_split(copies)
        sections = copies[0].sections or find_sections(text)
        parts = _parts(copies, sections, language or guess_language(text), earlier.parts)
        fitting = [_within(copy, parts) for copy in copies] if earlier.parts else copies
        spans = [_spans_by_part(copy, parts) for copy in fitting]
        pairs = {pair for copy in copies for relation in copy.relations if (pair := pair_of(relation))}
        places = homes(pairs, spans) if pairs else {}
        places |= {pair: _index(parts, start) for pair, start in earlier.homes.items()}
        for copy, fits, own in zip(copies, fitting, spans, strict=True):
            source = copy.replace(text=text, sections=sections)
            yield source, _sentences(source, parts, own, _relations_by_part(fits.relations, parts, places))


def across_cuts(source: Document, sentences: Sequence[Document]) -> list[Span | Relation]:
    """The spans and relations of a text that none of its sentences could hold."""
    held = sum(len(sentence.spans) + len(sentence.relations) for sentence in sentences)
    if held == len(source.spans) + len(source.relations):
        return []
    kept = {one.key for one in join_sentences(source, sentences).annotations.all}
    given: list[Span | Relation] = [*source.spans, *source.relations]
    return [one for one in given if one.key not in kept]


def sentences_to_compare(text: str, sections: Sequence[Section], spans: Iterable[Span]) -> list[tuple[int, int]]:
    """The sentences on which to compare people who labelled this text whole. `spans` are everyone's.

    They are cut as `split_documents` cuts them, so never inside a span. As in Moreno et al. (2017), section 3.5.1, an
    SPC's headings, page headers and footers are in no sentence, and nor is a span that lies wholly on one of them.
    """
    sections = sections or find_sections(text)
    is_spc = is_product_information(headings := _headings(text, sections))
    furniture = [(start, end, "") for start, end in furniture_bounds(text)] if is_spc else []
    parts = [(start, end, "") for start, end in _bounds(_blanked(text, furniture), sections, guess_language(text))]
    kept = _without_headings(parts, text, headings, []) if is_spc else parts
    skipped = sorted({*furniture, *parts}.difference(kept))

    def is_skipped(span: Span) -> bool:
        """Some tools take a space into a span, so that may stick out."""
        start, end, _ = skipped[max(0, _index(skipped, span.end - 1))] if skipped else (0, 0, "")
        return start < span.end and span.start < end and not (text[span.start : start] + text[end : span.end]).strip()

    return [part[:2] for part in _around([*filterfalse(is_skipped, spans)], [part[:2] for part in kept])]


def _blanked(text: str, parts: Sequence[Part]) -> str:
    """With spaces in the place of these parts, so that no offset moves."""
    pieces, since = list[str](), 0
    for start, end, _ in parts:
        pieces += text[since:start], " " * (end - start)
        since = end
    return "".join(pieces) + text[since:]


def _headings(text: str, sections: Sequence[Section]) -> list[Section]:
    """A passage, or a section that came from a column, has no heading in the text."""
    return [
        each for each in sections if each.passage is None and text.startswith(each.number or each.title, each.start)
    ]


def _bounds(text: str, sections: Sequence[Section], language: str) -> list[tuple[int, int]]:
    bounds = sentence_bounds(text, language, [each.start for each in _headings(text, sections)])
    return _cut_at([each.start for each in sections if each.passage is not None], bounds, text)


def _parts(copies: list[Document], sections: Sequence[Section], language: str, fixed: Sequence[Part]) -> list[Part]:
    text, spans = copies[0].text, [span for copy in copies for span in copy.spans]
    headings, bounds = _headings(text, sections), _bounds(text, sections, language)
    uncut = [*spans, *(reach for copy in copies for reach in _reaches(copy.relations))]
    parts = _around([one for one in uncut if not meets(fixed, one.start, one.end)] if fixed else uncut, bounds)
    if is_product_information(headings):
        parts = _without_headings(parts, text, headings, spans)
    return sorted([*fixed, *(part for part in parts if not meets(fixed, *part[:2]))]) if fixed else parts


def _cut_at(starts: list[int], bounds: list[tuple[int, int]], text: str) -> list[tuple[int, int]]:
    """No sentence runs on into the next passage."""
    if not starts:
        return bounds
    starts, cut = sorted(starts), []
    for start, end in bounds:
        inside = starts[bisect_right(starts, start) : bisect_left(starts, end)]
        for first, last in pairwise([start, *inside, end]):
            if words := text[first:last].strip():
                cut.append((at := text.index(words, first), at + len(words)))
    return cut


def _index(parts: Sequence[Part], position: int) -> int:
    """Of the last part that starts at or before this position."""
    return bisect_right(parts, position, key=itemgetter(0)) - 1


def meets(parts: Sequence[Part], start: int, end: int) -> bool:
    """Whether this stretch shares a character with one of the parts."""
    before = bisect_left(parts, end, key=itemgetter(0))
    return before > 0 and parts[before - 1][1] > start


def _within(document: Document, parts: Sequence[Part]) -> Document:
    """Without what lies across a cut."""

    def fits(span: Span) -> bool:
        return (index := _index(parts, span.start)) >= 0 and span.end <= parts[index][1]

    relations = tuple(one for one in document.relations if all(map(fits, _reaches([one]))))
    return document.replace(spans=tuple(filter(fits, document.spans)), relations=relations)


def _reaches(relations: Iterable[Relation]) -> Iterator[Span]:
    """The two ends of each relation between spans, as one span."""
    for head, tail in (relation.ends for relation in relations):
        if not isinstance(head, str) and not isinstance(tail, str):
            yield Span.over([*head[0], *tail[0]], "")


def _around(spans: list[Span], bounds: list[tuple[int, int]]) -> list[Part]:
    """Sentences joined and widened to hold every span. A name such as s3-4 stands for the same text in any copy."""
    numbered = [(start, end, [number]) for number, (start, end) in enumerate(bounds, 1)]
    parts: list[tuple[int, int, list[int]]] = []
    for start, end, numbers in sorted(numbered + [(span.start, span.end, []) for span in spans]):
        if parts and (start < parts[-1][1] or not parts[-1][2] or (not numbers and start >= bounds[-1][1])):
            parts[-1][2].extend(numbers)
            parts[-1] = (parts[-1][0], max(end, parts[-1][1]), parts[-1][2])
        else:
            parts.append((start, end, numbers))
    return [
        (start, end, "s" + "-".join(map(str, sorted({*numbers[:1], *numbers[-1:]})))) for start, end, numbers in parts
    ]


def _without_headings(parts: list[Part], text: str, headings: list[Section], spans: list[Span]) -> list[Part]:
    """An SPC's headings are the same in every product, and are not annotated. Each sentence names its own."""
    titles = {section.start: section.title for section in headings if section.title}
    marked = {_index(parts, span.start) for span in spans}
    return [
        (start, end, name)
        for index, (start, end, name) in enumerate(parts)
        if index in marked or start not in titles or not " ".join(text[start:end].split()).endswith(titles[start])
    ]


def _spans_by_part(document: Document, parts: list[Part]) -> Mentions:
    spans: list[list[Span]] = [[] for _ in parts]
    for span in document.spans:
        index = _index(parts, span.start)
        spans[index].append(span.shifted(-parts[index][0]))
    return spans


def _sentences(
    source: Document, parts: list[Part], spans: Mentions, relations: Mapping[int, list[Relation]]
) -> list[Document]:
    sections = sorted(source.sections, key=lambda section: section.start)
    sentences = []
    for number, (start, end, name) in enumerate(parts):
        index = bisect_right(sections, start, key=lambda section: section.start)
        sentences.append(
            source.replace(
                id=f"{source.id}-{name}",
                text=source.text[start:end],
                spans=tuple(spans[number]),
                relations=tuple(relations.get(number, ())),
                sections=tuple(
                    Section(0, section.number, section.title) for section in sections[max(index - 1, 0) : index]
                ),
                source=source.id,
                offset=start,
            )
        )
    return sentences


def _relations_by_part(
    relations: Iterable[Relation], parts: list[Part], places: Mapping[Pair, int]
) -> dict[int, list[Relation]]:
    placed = defaultdict(list)
    for relation in relations:
        if pair := pair_of(relation):
            placed[places[pair]].append(relation)
        else:
            head, tail = (Span.over(*end) for end in relation.ends if not isinstance(end, str))
            index = _index(parts, head.start)
            by = -parts[index][0]
            placed[index].append(relation.replace(head=head.shifted(by).key, tail=tail.shifted(by).key))
    return placed


def join_sentences(source: Document, sentences: Iterable[Document]) -> Document:
    """The source text with the annotations of these sentences, which are all one annotator's.

    It has a category, or a relation between concepts, if any of them has.
    """
    sentences = list(sentences)
    shifted = [sentence.annotations.map_spans(methodcaller("shifted", sentence.offset)) for sentence in sentences]
    joined = Annotations.joined(shifted)
    return source.annotated(joined, annotator=sentences[0].annotator if sentences else source.annotator)
