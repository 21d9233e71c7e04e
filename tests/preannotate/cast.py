"""Short ways to a pipeline and to what it finds."""

from annotator.text import Attribute, Document, Label, Scheme
from preannotate.pipeline import Pipeline
from preannotate.sources.dictionary import Dictionary, Labelling
from preannotate.sources.entries import Entry
from preannotate.sources.term_index import TermIndex

SCHEME = Scheme(
    (
        Label("Disease", attributes=(Attribute("type", ("indication", "side effect")),)),
        Label("Gene"),
        Label("Drug", overlap="nest", attributes=(Attribute("strength"),)),
        Label("Dose", overlap="nest", attributes=(Attribute("amount"), Attribute("unit name"))),
        Label("Abbreviation", overlap="any"),
    )
)


def dictionary(*terms, label="Disease", name="list", priority=50, **labelling):
    entries = [Entry((term,), label) if isinstance(term, str) else term for term in terms]
    return Dictionary(name, TermIndex(entries), Labelling(SCHEME, **labelling), priority)


def spans(text, *sources, sections=(), **options):
    return Pipeline(SCHEME, sources, **options).suggest([Document("d", text, sections=sections)])[0]


def quotes(text, *sources, **options):
    return [span.quote(text) for span in spans(text, *sources, **options)]


def labelled(pipeline, text):
    return [(span.quote(text), span.label) for span in pipeline.suggest([Document("d", text)])[0]]
