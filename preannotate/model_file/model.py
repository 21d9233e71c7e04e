"""How a model tags: the sources, the spans, their concept ids, and then the other layers."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import BinaryIO

from annotator.errors import InputError
from annotator.formats.writing.outputs import output_stream
from annotator.text import Annotations, Document, Scheme, Span
from annotator.text.requirements import with_defaults
from preannotate import encoder
from preannotate.layer_learner.context import Context
from preannotate.layer_learner.ruled import CorpusRules
from preannotate.learner.predictor import Predictor
from preannotate.learner.prepared import PreparedDocument, prepare
from preannotate.linker.filling import relinked, stated_ids
from preannotate.linker.linker import Linker
from preannotate.model_file import archive
from preannotate.model_file.card import Card
from preannotate.model_file.contents import Contents
from preannotate.pipeline_spec import build
from preannotate.sources import fitting

_TRIAL = Document("", "Aspirin (ASA) 100 mg caused no bleeding.")


class Model:
    """Tags texts with all that it was trained on: spans, concept ids, attributes, relations and categories.

    Tagging never changes it, and a text gets the same whatever comes before or after.
    """

    def __init__(self, contents: Contents, encode: encoder.Encode | None = None) -> None:
        self.contents, self.pipeline, self._encode = contents, build(contents.sources), encode
        self.rules = CorpusRules(self.pipeline, contents.labels, contents.scheme)
        self._linker = Linker(contents.indexes, contents.choices)

    @property
    def card(self) -> Card:
        """Its data, labels and scores."""
        return self.contents.card

    @property
    def scheme(self) -> Scheme:
        return self.contents.scheme

    @property
    def predictor(self) -> Predictor:
        """Of spans. It reads what `prepare` gives."""
        return self.contents.spans

    def __repr__(self) -> str:
        return f"<Model of {', '.join(label.name for label in self.scheme.active)}>"

    def __call__(self, text: str | Document) -> Document:
        """The text as a tagged document."""
        [tagged] = self.pipe([text])
        return tagged

    def pipe(self, texts: Iterable[str | Document]) -> Iterator[Document]:
        """Tags a stream, in order. A document's own annotations are replaced, and a bare text's id is its number."""
        if isinstance(texts, str):
            raise TypeError("pipe() takes several texts. For one, call the model itself: model(text).")
        documents = (Document(str(at), one) if isinstance(one, str) else one for at, one in enumerate(texts, 1))
        for document, doc in self.prepare(documents):
            yield document.annotated(self.annotations(doc), annotator="")

    def save(self, path: str | PathLike[str]) -> None:
        """Writes it to one file, which is replaced only once that has succeeded."""
        with output_stream(Path(path).expanduser()) as stream:
            archive.write(self.contents, stream)

    def to_bytes(self) -> bytes:
        """What `save` writes."""
        archive.write(self.contents, stream := BytesIO())
        return stream.getvalue()

    def prepare(self, documents: Iterable[Document]) -> Iterator[tuple[Document, PreparedDocument]]:
        """Each document, with the form in which the `predictor` reads it."""
        return prepare(documents, self.pipeline, self.contents.labels.get, self._encoder, self.contents.background)

    def annotations(self, doc: PreparedDocument) -> Annotations:
        """All layers of a prepared document."""
        spans = self.with_ids(doc, self.predictor.predict(doc, self.scheme))
        found = Annotations(spans)
        if self.contents.layers or self.pipeline.final_rules:
            ruled = self.ruled(doc, spans)
            found = Annotations(spans, ruled.relations, ruled.categories)
            if self.contents.layers:
                values = {span.key: span.attributes for span in ruled.spans}
                found = self.contents.layers.predict(
                    Context(doc.document.text), found, self.scheme, values, self.contents.topics
                )
        self.check_rules()
        return with_defaults(self.scheme, found.map_spans(self._in_scheme))

    def ruled(self, doc: PreparedDocument, spans: Iterable[Span]) -> Annotations:
        """These spans, with only the values, relations and categories that the sources give them."""
        bare = tuple(span.replace(attributes={}) for span in spans)
        return self.rules(doc.document.replace(spans=bare), doc.static)

    def with_ids(self, doc: PreparedDocument, spans: tuple[Span, ...]) -> tuple[Span, ...]:
        if not self.contents.indexes:
            return spans
        return relinked(self._linker, Document("", doc.document.text, spans), stated_ids(self.pipeline, doc.static))

    def _in_scheme(self, span: Span) -> Span:
        """A preset's sources may fill attributes that the corpus did not have."""
        if not span.attributes:
            return span
        return span.replace(attributes=fitting(span.attributes, self.scheme.by_reference[span.label]))

    @cached_property
    def _encoder(self) -> encoder.Encode | None:
        named = self.contents.encoder
        return self._encode or (encoder.load(named.name, named.revision).encode if named else None)

    def check_rules(self) -> None:
        """A pipeline goes on without a rule that fails. A model would then tag otherwise without saying so."""
        if self.pipeline.failures:
            name, cause = self.pipeline.failures.popitem()
            self.pipeline.failures.clear()
            raise InputError(f"The model's rule “{name}” failed: {cause}")


def load(path: str | PathLike[str], encoder_folder: str = "") -> Model:
    """The model in this file. An `InputError` says why if it is damaged, too large, or made for another version.

    `encoder_folder` says where the encoder of a model that needs one now is, if it has moved.
    """
    with Path(path).expanduser().open("rb") as stream:
        return read(stream, str(path), encoder_folder)


def read(stream: BinaryIO, name: str, encoder_folder: str = "", cache_folder: Path | None = None) -> Model:
    """As `load`. It tries the model out, so that parts which do not fit together are found now."""
    contents = archive.read(stream, name, cache_folder)
    named = contents.encoder
    encode = encoder.load(encoder_folder, named.revision).encode if named and encoder_folder else None
    with archive.refusing(name):
        model = Model(contents, encode)
        for _, doc in prepare([_TRIAL], model.pipeline, contents.labels.get, None, contents.background):
            model.predictor.predict(doc, model.scheme)
        model.check_rules()
    return model
