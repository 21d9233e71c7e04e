import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.text.annotations import NOTHING, Annotations, Category, Relation, distinct
from annotator.text.document import Document
from annotator.text.sections import find_sections
from annotator.text.sentences import join_sentences, split_documents
from annotator.text.span import Span
from tests.sizes import examples


def sentences(document):
    [(_, found)] = split_documents([document])
    return found


@pytest.mark.parametrize(
    "expected",
    [
        ["Evite los AINE, p. ej. Ibuprofeno, con la comida.", "Tome 2,5 mg o 1.000 UI."],
        ["No se recomienda (ver sección 4.4).", "Ver sección 4.5.", "El Dr. Ruiz lo indica en la pág. 3 de la guía."],
        ["¿Qué es la gota?", "Es un tipo de artritis.", "¡Consulte a su médico!"],
        ["Lo fabrica Ejemplo, S.A. en los EE. UU. desde 1998.", "Contiene vitamina D.", "Puede dar sed."],
        ["They had 125 mg i.v. MP or 30 mg p.o.", "Five recovered."],
        ["Conservar a 25 °C.", "Proteger de la luz."],
        ["Infection by E. coli was seen, e.g. In Fig. 2 by Smith et al. (2004).", "mRNA levels rose.", "p53 fell."],
        ["It was described by J. Smith vs. Placebo.", "20 patients had hepatitis B.", "Most recovered."],
        ["It is rare (approx. 1 in 100. See below) in adults.", "It passes."],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(expected):
    assert [each.text for each in sentences(Document("d", " ".join(expected)))] == expected


def test_list_items_are_sentences_and_a_broken_line_is_not():
    items = [
        "No lo tome:",
        "- si es alérgico a la lactosa o a alguno de los demás\ncomponentes,",
        "- si tiene gota",
        "1. Abra el frasco.",
    ]
    assert [each.text for each in sentences(Document("d", "\n".join(items)))] == items


SPC = "4.3 Contraindicaciones\nColestasis.\n4.8 Reacciones adversas\nCefalea. Fatiga."


def test_each_sentence_keeps_its_source_offset_and_section():
    found = [(each.text, each.source, each.offset, each.sections[0].number) for each in sentences(Document("spc", SPC))]
    assert found == [("Colestasis.", "spc", 23, "4.3"), ("Cefalea.", "spc", 59, "4.8"), ("Fatiga.", "spc", 68, "4.8")]


def test_a_heading_is_kept_if_someone_marked_it():
    assert sentences(Document("spc", SPC, (Span(4, 22, "X"),)))[0].text == "4.3 Contraindicaciones"


def test_contents_and_numbered_steps_are_no_sections():
    text = (
        "1. Qué es\n2. Antes de tomarlo\n3. Cómo tomarlo\n\n1. Qué es\nUn fármaco.\n2. Antes de tomarlo\nLea esto.\n"
        "3. Cómo tomarlo\n1. Abra el frasco\ncon cuidado\n2. Beba agua\nfría\n4. Posibles efectos adversos\nSed."
    )
    assert [(each.number, text[each.start :].split("\n")[1]) for each in find_sections(text)] == [
        *(("1", "Un fármaco."), ("2", "Lea esto."), ("3", "1. Abra el frasco"), ("4", "Sed."))
    ]


def test_a_trials_numbered_criteria_are_no_sections():
    text = "1. Edad mayor de 18\naños\n2. ECOG 0-1\no similar\n3. Reacciones adversas conocidas\nal fármaco"
    assert find_sections(text) == ()


def test_annotators_copies_are_cut_alike():
    text = "Has gout. Also flu. No fever."
    copies = [Document("d", text, (Span(4, 14, "X"),), annotator="ana"), Document("d", text, annotator="luis")]
    for _, found in split_documents(copies):
        assert [(each.id, each.text) for each in found] == [("d-s1-2", "Has gout. Also flu."), ("d-s3", "No fever.")]


PIECES = [
    "Gota",
    "p. ej.",
    ". ",
    " ",
    "\n",
    "\r\n\r\n",
    "- ",
    "(",
    ")",
    "2,5",
    "🙂",
    "?",
    "\n4.8 Reacciones adversas\n",
]


@examples(200)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=20).map("".join).filter(str.strip), st.data())
def test_sentences_are_exact_slices_and_their_annotations_go_back_on_the_whole_text(text, data):
    edges = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    concepts = st.sampled_from("ABC")
    spans = distinct(Span(*pair, "X", concept=data.draw(concepts)) for pair in data.draw(st.lists(edges, max_size=4)))
    kinds_of_end = [concepts, *([st.sampled_from([span.key for span in spans])] if spans else [])]
    links = st.one_of([st.builds(Relation, st.just("R"), end, end) for end in kinds_of_end])
    others = data.draw(st.lists(links | st.just(Category("Relevant")), max_size=3))
    document = Document("d", text).annotated(Annotations.of([*spans, *others]))
    [(source, found)] = split_documents([document])
    assert len({each.id for each in found}) == len(found)
    for each in found:
        assert each.text == text[each.offset : each.offset + len(each.text)]
        assert not any(span.fault(len(each.text)) for span in each.spans)
        ends = {end for relation in each.relations for end in relation.ends if not isinstance(end, str)}
        assert ends <= {span.key for span in each.spans}
    assert join_sentences(source.annotated(NOTHING), found).annotations == document.annotations


def test_one_annotators_link_keeps_its_sentences_together_for_everyone():
    text, gout, fever = "Has gout. Also flu. No fever. Is well.", Span(4, 8, "X"), Span(23, 28, "X")
    linked = Document("d", text, (gout, fever), annotator="ana", relations=(Relation("R", fever.key, gout.key),))
    for _, found in split_documents([Document("d", text, annotator="luis"), linked]):
        assert [each.id for each in found] == ["d-s1-3", "d-s4"]


def test_a_relation_between_concepts_goes_where_both_are_first_mentioned_or_else_to_the_first_mention():
    text = "Intro here. Has a. Has a b. Has c. Has b a."
    spans = tuple(Span(at, at + 1, "X", concept=text[at]) for at in (16, 23, 25, 32, 39, 41))
    relations = (Relation("R", "a", "b"), Relation("R", "c", "b"))
    found = sentences(Document("d", text, spans, relations=relations, categories=(Category("Relevant"),)))
    assert [[one.head for one in each.relations] for each in found] == [[], [], ["a", "c"], [], []]
    assert {each.categories for each in found} == {(Category("Relevant"),)}
