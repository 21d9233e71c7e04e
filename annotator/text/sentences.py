"""Cuts documents into sentences, and puts sentences' annotations back on the whole text."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import methodcaller

from annotator.text.annotations import Annotations, End, Relation
from annotator.text.boundaries import guess_language, sentence_bounds
from annotator.text.document import Document, Section
from annotator.text.sections import find_sections, is_product_information
from annotator.text.span import Span

Part = tuple[int, int, str]  # start, end and name


def split_documents(documents: Iterable[Document], language: str = "") -> Iterator[tuple[Document, list[Document]]]:
    """Each source text with its sentences, which are exact slices of it.

    No cut falls inside a span, or between two that a relation joins. Annotators' copies of a document that follow each
    other are cut alike. Each sentence has its text's categories, as it has its metadata.
    """
    for _, group in groupby(documents, key=lambda document: (document.id, document.text)):
        copies = list(group)
        text, spans = copies[0].text, [span for copy in copies for span in copy.spans]
        sections = copies[0].sections or find_sections(text)
        # A section that came from a column has no heading in the text.
        headings = [each for each in sections if text.startswith(each.number or each.title, each.start)]
        bounds = sentence_bounds(text, language or guess_language(text), [each.start for each in headings])
        parts = _around([*spans, *(reach for copy in copies for reach in _reaches(copy.relations))], bounds)
        if is_product_information(headings):
            parts = _without_headings(parts, text, headings, spans)
        for copy in copies:
            source = copy.replace(text=text, sections=sections)
            yield source, _sentences(source, parts)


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
    marked = {bisect_right(parts, span.start, key=lambda part: part[0]) - 1 for span in spans}
    return [
        (start, end, name)
        for index, (start, end, name) in enumerate(parts)
        if index in marked or start not in titles or not " ".join(text[start:end].split()).endswith(titles[start])
    ]


def _sentences(source: Document, parts: list[Part]) -> list[Document]:
    starts = [start for start, _, _ in parts]
    spans: list[list[Span]] = [[] for _ in parts]
    for span in source.spans:
        index = bisect_right(starts, span.start) - 1
        spans[index].append(span.shifted(-starts[index]))
    relations = _relations_by_part(source.relations, starts, spans) if source.relations and parts else {}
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
    relations: Iterable[Relation], starts: list[int], spans: list[list[Span]]
) -> dict[int, list[Relation]]:
    """A relation between concepts goes to each sentence that mentions both.

    Where none does, the first that mentions either keeps it, so that the whole text gets it back.
    """
    mentions: dict[End, set[int]] = defaultdict(set)
    for index, own in enumerate(spans):
        for concept in (concept for span in own for concept in span.concepts):
            mentions[concept].add(index)
    placed = defaultdict(list)
    for relation in relations:
        if isinstance(relation.head, str):
            heads, tails = (mentions[end] for end in relation.ends)
            for index in heads & tails or [min(heads | tails, default=0)]:
                placed[index].append(relation)
        else:
            head, tail = (Span.over(*end) for end in relation.ends if not isinstance(end, str))
            index = bisect_right(starts, head.start) - 1
            by = -starts[index]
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
