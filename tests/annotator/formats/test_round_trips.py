"""Random documents through each writer and back, and through the libraries that other people read them with."""

import io
import zipfile
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.formats import FORMATS, Notices
from annotator.formats.registry import Holds
from annotator.formats.writing.losses import fitted
from annotator.text.annotations import Annotations, Category, Relation
from annotator.text.document import Document, Section
from annotator.text.span import Span
from tests.annotator.formats.helpers import export, held, load, quotes, save
from tests.sizes import examples

BOTH_WAYS = [name for name, format in FORMATS.items() if format.reads and format.writes]
WORDS = [
    "gout",
    "fièvre",
    "β",
    "🙂",
    "𝛼x",
    "a&b",
    "<i>",
    '"',
    "'",
    "=1",
    "-",
    "#",
    "2,5",
    "|",
    ";",
    "\\n",
    "O",
    "%20",
    "]]>",
]
GAPS = [" ", " ", " ", "", "  ", "\n", "\r\n", "\t", ". ", "\f", "\u2028"]
NAMES = ["Drug", "Adverse reaction", "Adverse_reaction", "Vía 100%", "A|B", "=x", "type", "note", "7"]
IDS = ["MESH:D006073", "UMLS:C0018099", "a b", "NCBIGene:9606", "NCBITaxon:9606", "HP:0001997", "c|DEL|27|"]
SEVERAL = ["MESH:D010534|MESH:D006073", "MESH:D006073|NIL|MESH:D006073", "NCBIGene:9606|NCBIGene:672", "a b|HP:0001997"]
values = st.sampled_from([*NAMES, "true", "", "two\nlines"])


@st.composite
def spans_on(draw, words):
    """On whole words, since several formats cannot start or end a span on white space."""
    chosen = sorted(draw(st.sets(st.integers(0, len(words) - 1), min_size=1, max_size=3)))
    pieces = [words[index] for index in chosen]
    if draw(st.booleans()) or any(later - earlier == 1 for earlier, later in pairwise(chosen)):
        pieces = [(pieces[0][0], pieces[-1][1])]
    return Span.over(
        pieces,
        draw(st.sampled_from([*NAMES, "Gene", "Species"])),
        attributes=draw(st.dictionaries(st.sampled_from(NAMES), values, max_size=2)),
        concept=draw(st.sampled_from(["", "", "NIL", *IDS, *SEVERAL])),
        source=draw(st.sampled_from(["", "mesh"])),
    )


@st.composite
def annotations_on(draw, words):
    spans = draw(st.lists(spans_on(words), max_size=4))
    labels, sources = st.sampled_from([*NAMES, "a; b", "[1]"]), st.sampled_from(["", "", "rules"])
    others = [st.builds(Category, labels, sources)]
    for ends in filter(None, [[span.key for span in spans], IDS]):
        others.append(st.builds(Relation, labels, st.sampled_from(ends), st.sampled_from(ends), sources))
    return Annotations.of([*spans, *draw(st.lists(st.one_of(others), max_size=5))])


@st.composite
def corpora(draw):
    documents = []
    for identifier in draw(
        st.lists(
            st.sampled_from(["1", "007", "a", "A", "../x y", "q.1", "nul", "=é"]), min_size=1, max_size=3, unique=True
        )
    ):
        text, words = draw(st.sampled_from(["", " "])), []
        for word, gap in draw(
            st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from(GAPS)), min_size=1, max_size=8)
        ):
            words.append((len(text), len(text) + len(word)))
            text += word + gap
        document = Document(
            identifier,
            text,
            meta=draw(st.sampled_from([{}, {"year": 2020, "text": "t", "tags": ["a"]}, {"ward": "B"}])),
        )
        if draw(st.booleans()):
            document = document.replace(
                source="spc", offset=draw(st.integers(0, 9)), sections=(Section(0, "4.8", "Reacciones"),)
            )
        for annotator in draw(st.sampled_from([[""], ["ana"], ["ana", "José M."]])):
            documents.append(document.annotated(draw(annotations_on(words)), annotator=annotator))
    return documents


@pytest.mark.parametrize("name", BOTH_WAYS)
@examples(60)
@given(documents=corpora())
def test_what_is_written_reads_back(name, documents):
    format = FORMATS[name]
    if Holds.ANNOTATORS not in format.holds:
        documents = list({document.id: document for document in documents}.values())
    expected = [held(document, format.keeps) for document in fitted(documents, format, Notices())]
    with TemporaryDirectory() as folder:
        path, _ = export(Path(folder), documents, name)
        found, _ = load(path)
        first = path.read_bytes()
        again = export(Path(folder), found, name)[0].read_bytes()
    if name == "conll":
        assert [letters(document) for document in found] == [letters(document) for document in expected]
        assert again == first
        return
    if name == "pubtator":
        expected = [
            each.replace(text="".join(" " if sign.isspace() else sign for sign in each.text)) for each in expected
        ]
    if Holds.TITLE in FORMATS[name].holds and Holds.META not in FORMATS[name].holds:  # a first line has become a title
        found = [document.replace(sections=()) for document in found]
    assert sorted(found, key=whose) == sorted(expected, key=whose)


def whose(document):
    return document.id, document.annotator


def letters(document):
    return "".join(document.text.split()), [("".join(quote.split()), label) for quote, label in quotes(document)]


SAMPLE = Document(
    "d1",
    "🙂 anti-TNF drug.\r\nlung and skin cancer",
    (
        Span(7, 10, "Gene or protein", attributes={"negated": "no"}, concept="NCBI:7124"),
        Span(18, 38, "Disease"),
        Span(27, 38, "Disease"),
    ),
    relations=(
        Relation("Marker of", "NCBI:7124", "MESH:D012878"),
        Relation("Found in", (((7, 10),), "Gene or protein"), (((27, 38),), "Disease")),
    ),
    categories=(Category("Relevant"),),
)


@pytest.mark.parametrize("name", ["bioc-xml", "bioc-json"])
def test_the_bioc_library_reads_our_bioc(tmp_path, name):
    import bioc
    from bioc import biocjson, biocxml

    with export(tmp_path, [SAMPLE], name)[0].open(encoding="utf-8") as stream:
        collection = (biocxml if name == "bioc-xml" else biocjson).load(stream)
    bioc.validate(collection)
    [passage] = collection.documents[0].passages
    assert passage.text == SAMPLE.text
    assert [(each.text, each.infons["type"]) for each in passage.annotations] == quotes(SAMPLE)
    [relation], words = passage.relations, {each.id: each.text for each in passage.annotations}
    assert [relation.infons["type"], *(words[node.refid] for node in relation.nodes)] == [
        "Found in",
        "TNF",
        "skin cancer",
    ]
    [stated] = collection.documents[0].relations
    assert stated.infons == {"type": "Marker of", "entity1": "NCBI:7124", "entity2": "MESH:D012878"}


def test_the_bioc_library_reads_our_pubtator(tmp_path):
    from bioc import pubtator

    [document] = pubtator.loads(export(tmp_path, [SAMPLE], "pubtator")[0].read_text(encoding="utf-8"))
    assert [(document.text[each.start : each.end], each.type) for each in document.annotations] == quotes(SAMPLE)
    assert [(each.type, each.id1, each.id2) for each in document.relations] == [
        ("Marker of", "NCBI:7124", "MESH:D012878")
    ]


def test_the_bioc_library_reads_our_brat(tmp_path):
    from bioc import brat

    with zipfile.ZipFile(export(tmp_path, [SAMPLE], "brat")[0]) as archive:
        lines = [line for line in archive.read("d1.ann").decode().splitlines() if line[0] != "N"]  # it has no N lines
    document = brat.loads_ann("\n".join(lines))
    assert (document.entities[0].text, document.entities[0].type) == ("TNF", "Gene_or_protein")
    assert len(document.entities) == 3
    assert [(each.type, each.arguments) for each in document.relations] == [("Found_in", {"Arg1": "T1", "Arg2": "T3"})]


def test_cassis_reads_our_cas(tmp_path):
    import cassis

    with zipfile.ZipFile(export(tmp_path, [SAMPLE], "uima-cas")[0]) as archive:
        types = cassis.load_typesystem(io.BytesIO(archive.read("TypeSystem.xml")))
        cas = cassis.load_cas_from_xmi(io.BytesIO(archive.read("d1.xmi")), types)
    entities = cas.select("de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity")
    assert cas.sofa_string == SAMPLE.text
    assert [(each.get_covered_text(), each.value) for each in entities] == quotes(SAMPLE)
    [relation] = cas.select("webanno.custom.Relation")
    ends = [end.get_covered_text() for end in (relation.Governor, relation.Dependent)]
    assert (relation.label, ends) == ("Found in", ["TNF", "skin cancer"])
    assert [each.label for each in cas.select("webanno.custom.Category")] == ["Relevant"]
    as_json = load(save(tmp_path, "d1.json", cas.to_json()))[0]
    assert as_json == [SAMPLE.replace(relations=SAMPLE.relations[1:])]


@examples(15)
@given(documents=corpora())
def test_spacy_reads_our_docbin(documents):
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    documents = [SAMPLE, *documents]
    with TemporaryDirectory() as folder:
        path, notices = export(Path(folder), documents, "spacy")
        docs = list(DocBin(store_user_data=True).from_disk(path).get_docs(Vocab()))
    for doc, document in zip(docs, documents, strict=True):
        assert (doc.user_data["id"], doc.text) == (document.id, document.text)
        found = {(span.start_char, span.end_char, span.label_) for span in doc.spans["sc"]}
        assert found == {(span.start, span.end, span.label) for span in document.spans}
        assert doc.cats.keys() == docs[0].cats.keys()
        assert {name for name, score in doc.cats.items() if score} == {one.label for one in document.categories}
    assert [entity.text for entity in docs[0].ents] == ["TNF", "lung and skin cancer"]
    assert "Overlapping spans" in notices


def test_spacy_converts_our_conll(tmp_path):
    from spacy.training.converters import conll_ner_to_docs

    content = export(tmp_path, [SAMPLE], "conll")[0].read_text(encoding="utf-8")
    [doc] = conll_ner_to_docs(content, no_print=True)
    assert [entity.text for entity in doc.ents] == ["TNF", "lung and skin cancer"]
