"""Seeded documents, the same for every tool and every run."""

import random
import re
from collections.abc import Iterator
from operator import methodcaller
from pathlib import Path

from annotator import formats
from annotator.text import Annotations, Document, Label, Relation, Scheme, Span
from annotator.text.annotations import Annotation

LABELS = (
    *("BRAND", "PRODUCT", "COLOR", "SIZE", "MATERIAL", "PRICE", "PERSON", "PLACE"),
    *("ORG", "DATE", "GENE", "DISEASE", "DRUG", "SPECIES", "METHOD", "UNIT"),
)
RELATIONS = ("PART_OF", "MADE_BY", "FOUND_IN", "TREATS", "CAUSES")
SCHEME = Scheme(tuple(map(Label, LABELS)))
LINKED_SCHEME = Scheme((*SCHEME.labels, *(Label(name, kind="relation") for name in RELATIONS)))
_DEMO = Path(__file__).parents[2] / "forelabel" / "demo"
NOTE_LABELS, NOTE_RULES = _DEMO / "medication" / "labels.toml", _DEMO / "medication" / "rules.toml"
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


class _Writer:
    def __init__(self) -> None:
        self.chance = random.Random(1)
        self._words = ["".join(self.chance.choices(_SYLLABLES, k=self.chance.randint(2, 4))) for _ in range(5000)]

    def phrase(self, fewest: int, most: int) -> str:
        return " ".join(self.chance.choices(self._words, k=self.chance.randint(fewest, most)))

    def prose(self, characters: int) -> str:
        text = ""
        while len(text) < characters:
            text += self.phrase(8, 20) + ". "
        return text[: characters - 1] + "."

    def document(self, name: str, text: str, fewest_spans: int, most_spans: int) -> Document:
        words = [word.span() for word in re.finditer("[a-z]+", text)]
        chosen = self.chance.sample(words, min(len(words), self.chance.randint(fewest_spans, most_spans)))
        return Document(name, text, tuple(Span(*word, self.chance.choice(LABELS)) for word in sorted(chosen)))


def queries(count: int = 10_000) -> Iterator[Document]:
    """Two to eight made-up words, and about 2 spans."""
    writer = _Writer()
    return (writer.document(f"q{number}", writer.phrase(2, 8), 1, 3) for number in range(count))


def abstracts(count: int = 1000) -> Iterator[Document]:
    """1,300 characters, and about 20 spans."""
    writer = _Writer()
    return (writer.document(f"a{number}", writer.prose(1300), 16, 24) for number in range(count))


def linked_abstracts(count: int = 1000) -> Iterator[Document]:
    """The abstracts, each with 12 relations between spans that are at most three apart."""
    chance = random.Random(1)
    for abstract in abstracts(count):
        keys = [span.key for span in abstract.spans]
        pairs = [(head, tail) for place, head in enumerate(keys) for tail in keys[place + 1 : place + 4]]
        relations = [Relation(chance.choice(RELATIONS), *chance.sample(pair, 2)) for pair in chance.sample(pairs, 12)]
        yield abstract.annotated(Annotations.of([*abstract.spans, *relations]))


def long_text() -> Document:
    """50,000 characters, and 800 spans."""
    writer = _Writer()
    return writer.document("long", writer.prose(50_000), 800, 800)


def pubmed_queries(count: int = 10_000) -> Iterator[Document]:
    """The demo's model-written queries and spans, drawn at random, each with a made-up word so that they differ."""
    writer, samples = _Writer(), _demo_texts("pubmed-queries")
    for number in range(count):
        sample = writer.chance.choice(samples)
        yield Document(f"q{number}", f"{sample.text} {writer.phrase(1, 1)}", sample.spans)


def spc_texts(count: int = 1000) -> Iterator[Document]:
    """Twelve of the demo's model-written SPC sentences each, with their spans."""
    chance, samples = random.Random(1), _demo_texts("spc-es")
    for number in range(count):
        text, spans = "", []
        for sample in chance.sample(samples, 12):
            spans += [span.shifted(len(text)) for span in sample.spans]
            text += sample.text + " "
        yield Document(f"t{number}", text.rstrip(), tuple(spans))


def medication_notes(count: int = 1000) -> Iterator[Document]:
    """Three of the demo's model-written notes each, with their spans, concept ids, attributes and relations.

    The category is that of the first.
    """
    chance, samples = random.Random(1), _demo_texts("medication")
    for number in range(count):
        text, annotations = "", list[Annotation]()
        for sample in chance.sample(samples, 3):
            own = sample.annotations.map_spans(methodcaller("shifted", len(text)))
            annotations += [*own.spans, *own.relations, *(() if text else own.categories)]
            text += sample.text + " "
        yield Document(f"n{number}", text.rstrip()).annotated(Annotations.of(annotations))


def _demo_texts(project: str) -> list[Document]:
    return list(formats.read(_DEMO / f"{project}.jsonl"))
