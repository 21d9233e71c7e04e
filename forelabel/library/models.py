"""`train` and `load`, and the `Model` that they give."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Unpack

from annotator import formats
from annotator.formats.reading.checking import Repeats
from annotator.formats.reading.inputs import InputFile
from annotator.progress import ProgressCallback, no_progress
from annotator.text import Document, Scheme
from forelabel.blas import one_thread
from forelabel.library.corpora import pipeline_labels, unused_labels
from forelabel.library.documents import AnyPath, Source, documents_in, existing, path_in, warn
from forelabel.library.sources import Sources, described
from metrics.measures.labelled import as_corpus
from preannotate import encoder as encoders
from preannotate.label_map import labels_of
from preannotate.layer_learner.corpus_scheme import corpus_scheme
from preannotate.model_file import model as model_file
from preannotate.model_file import training
from preannotate.model_file.card import Card
from preannotate.pipeline_spec import build

UNNAMED = Path("the input")  # in messages about documents that came from no file


class Model:
    """Tags texts with all that it was trained on: spans, concept ids, attributes, relations and categories.

    Tagging never changes it, and a text gets the same whatever comes before or after.
    """

    def __init__(self, tagger: model_file.Model, encoder_folder: str = "") -> None:
        self._tagger, self._encoder_folder = tagger, encoder_folder

    def __repr__(self) -> str:
        return repr(self._tagger)

    def _repr_markdown_(self) -> str:
        return self.card.markdown()

    def __reduce__(self) -> tuple[Callable[[bytes, str], "Model"], tuple[bytes, str]]:
        """It goes to another process as its file does."""
        return from_bytes, (self.to_bytes(), self._encoder_folder)

    @property
    def card(self) -> Card:
        """Its data, and its scores on documents that it had not seen. `card.total().f1` is that of all spans."""
        return self._tagger.card

    @property
    def scheme(self) -> Scheme:
        """Its labels."""
        return self._tagger.scheme

    def __call__(self, text: str | Document) -> Document:
        """The text as a tagged document."""
        [tagged] = self.pipe([text])
        return tagged

    def pipe(self, texts: Iterable[str | Document]) -> Iterator[Document]:
        """Tags a stream of any length, in order. A document's own annotations are replaced."""
        if isinstance(texts, str):
            raise TypeError("pipe() takes several texts. For one, call the model itself: model(text).")
        tagged = self._tagger.pipe(documents_in(texts, formats.Notices()))
        return iter(one_thread()(lambda: next(tagged, None)), None)  # the caller's own code keeps its threads

    def save(self, path: AnyPath) -> None:
        """Writes it to one file, which is replaced only once that has succeeded."""
        self._tagger.save(path)

    def to_bytes(self) -> bytes:
        """What `save` writes."""
        return self._tagger.to_bytes()


def train(
    documents: Source,
    *,
    annotator: str = "",
    labels: Mapping[str, str] | None = None,
    encoder: AnyPath = "",
    report: ProgressCallback = no_progress,
    **sources: Unpack[Sources],
) -> Model:
    """A model for every layer that the documents have. The same documents always give the same one.

    Args:
        documents: Labelled `Document`s, or the path of a file of them.
        annotator: Takes only this person's work.
        labels: From the sources' labels to the documents', as `--map` does. "" leaves one out.
        encoder: A pretrained encoder's name on the Hugging Face hub, or its folder. It needs forelabel[encoder].
        report: Is told the documents done so far, and their total.
        sources: `preset`, `dictionaries`, `vocabularies`, `rules` and the rest, whose suggestions the model reads.
    """
    spec, notices, path = described(sources), formats.Notices(), path_in(documents)
    given = documents_in(documents, notices, formats.ReadOptions(annotator=annotator))
    if not path:  # as a file's reader does. Documents that were tagged one by one all have the same id
        given = map(partial(Repeats().unique, file=InputFile.at(UNNAMED, notices=notices)), given)
    corpus = as_corpus(given, path or UNNAMED, notices, option="annotator=")
    pipeline, mapping = build(spec), {old.casefold(): new for old, new in (labels or {}).items()}
    label_for = pipeline_labels(mapping, pipeline, labels_of(corpus), "labels=")
    warn([*notices.lines(), *unused_labels(pipeline, label_for, "labels=")])
    loaded = encoders.load(str(encoder)) if encoder else None
    with one_thread():
        tagger = training.train(
            corpus,
            spec,
            scheme=corpus_scheme(corpus, notices.labels),
            label_for=label_for,
            encoder=loaded,
            data=path.resolve().name if path else "",
            report=report,
        )
    warn(tagger.card.notes)
    return Model(tagger)


def load(path: AnyPath, *, encoder: AnyPath = "") -> Model:
    """The model in this file. An `InputError` says why if it is damaged, or made for a later version.

    Args:
        path: From `Model.save`, `forelabel train` or a server.
        encoder: The folder of the model's encoder, if it has one and that has moved.
    """
    with one_thread():
        return Model(model_file.load(existing(path), str(encoder)), str(encoder))


def from_bytes(content: bytes, encoder: str = "") -> Model:
    """As `load`, for what `Model.to_bytes` gave."""
    with one_thread():
        return Model(model_file.read(BytesIO(content), "the model", encoder), encoder)


def given_model(model: Model | AnyPath) -> Model:
    """For an argument that may be a model or its file."""
    return model if isinstance(model, Model) else load(model)
