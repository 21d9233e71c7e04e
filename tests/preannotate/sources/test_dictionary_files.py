import gzip
import json
import zipfile

import pytest
import xlsxwriter

from annotator.errors import InputError
from annotator.text import Document
from preannotate.command_pipeline import assemble
from preannotate.sources.entries import Entry
from preannotate.sources.files import read_dictionary
from tests.preannotate.cast import labelled

GOUT = Entry(("gout", "podagra"), "Disease", "D006073")
FEVER = Entry(("fièvre",), "Symptom", "D005334")


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    "content",
    [
        "term,label,concept id,synonyms\ngout,Disease,D006073,podagra\nfièvre,Symptom,D005334,\n",
        "gout,Disease,D006073,podagra\nfièvre,Symptom,D005334\n",
        "Mi lista\n\nCódigo;Término;Sinónimos;Etiqueta\r\n"
        "D006073; gout ;podagra;Disease\r\n;;;\r\nD005334;fièvre;;Symptom",
        "Name\tCategory\tID\tAliases\ngout\tDisease\tD006073\tpodagra\nfièvre\tSymptom\tD005334".encode("utf-16"),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(saved, content):
    assert read_dictionary([saved("terms.csv", content)]).entries == [GOUT, FEVER]


def test_a_workbook_a_zip_and_a_gzip(saved, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "terms.xlsx") as book:
        sheet = book.add_worksheet()
        for row, cells in enumerate([("term", "label", "id", "synonyms"), ("gout", "Disease", "D006073", "podagra")]):
            sheet.write_row(row, 0, cells)
    with zipfile.ZipFile(tmp_path / "terms.zip", "w") as archive:
        archive.write(tmp_path / "terms.xlsx", "inner/terms.xlsx")
    packed = saved("terms.tsv.gz", gzip.compress(b"gout\tDisease\tD006073\tpodagra"))
    for path in (tmp_path / "terms.xlsx", tmp_path / "terms.zip", packed):
        assert read_dictionary([path]).entries == [GOUT]


def test_a_list_keeps_its_commas_and_drops_comments(saved):
    entries = read_dictionary([saved("list.txt", "# note\n1,2-diol\n\n2,4-D \n")], "Drug").entries
    assert entries == [Entry(("1,2-diol",), "Drug"), Entry(("2,4-D",), "Drug")]


@pytest.mark.parametrize(
    ("cells", "synonyms"),
    [
        ('"podagra, 1,2-diol"', ("podagra", "1,2-diol")),
        ('"podagra; arthritis, gouty"', ("podagra", "arthritis, gouty")),
    ],
)
def test_commas_part_synonyms_only_where_nothing_else_does(saved, cells, synonyms):
    [entry] = read_dictionary([saved("a.csv", f"term,synonyms\ngout,{cells}")], "Disease").entries
    assert entry.names == ("gout", *synonyms)


@pytest.mark.parametrize(
    ("terms", "found"),
    [("TOS CEFALEA DIARREA ANEMIA INSOMNIO", ["tos", "TOS"]), ("TOS WAS BRCA1 CLOCK SMARCD3", ["TOS"])],
)
def test_a_list_of_words_in_capitals_is_no_list_of_symbols(saved, terms, found):
    pipeline, _ = assemble(dictionaries=[("Term", saved("a.txt", terms.replace(" ", "\n")))])
    assert [quote for quote, _ in labelled(pipeline, "tos TOS")] == found


def test_other_columns_are_attributes(saved):
    pipeline, _ = assemble("spc-es", [("Food", saved("foods.csv", "term,type,note\nkvas,Liquid,sour"))])
    [[span]] = pipeline.suggest([Document("d", "kvas")])
    assert (span.label, span.attributes) == ("Food", {"type": "liquid"})


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "gout\nflu", "a.txt, line 1: “gout” has no label.*LABEL=FILE"),
        ("a.csv", "term,label\ngout,Disorders\nflu,\n", "a.csv, line 3: “flu” has no label"),
        ("a.csv", "term,label\ngout,Disorders\n,Disorders\n", "line 3: the term is missing"),
        ("a.csv", "term,label\ngout,Disorders\n???,Disorders\n", "line 3: the term “\\?\\?\\?” has no letter"),
        ("a.csv", "term,label\ngout,Disorders\nflu,Disorders\n1,2-diol,Disorders\n", "line 4: this row has more cells"),
        ("a.csv", "term,label\ngout,Disorders\nflu,Illness\n", "line 3: “Illness” is not a label. Choose from"),
        ("a.csv", f"term,label\n{'x' * 1001},Disorders\n", "line 2: a term may have at most 1,000"),
        ("a.csv", "term,label\n", "no terms"),
        ("a.csv", "D006073,Disorders,gout\n", "columns cannot be told apart"),
        ("a.jsonl", '{"label": "Disorders", "pattern": "flu"}\n{"label": ', "line 2: this is not a spaCy pattern"),
        ("a.jsonl", '\n{"label": "Disorders", "pattern": [{"POS": "NOUN"}]}', "line 2: token 1: POS"),
        ("a.obo", "[Term]\nid: X:1\nsynonym: flu\n", "line 3: this is not valid OBO"),
        ("a.obo", "[Term]\nid: X:1\nname: flu\n", "none of its terms gets a label.*\\(X\\)"),
        ("a.xml", "<a><b></a>", "not well-formed"),
        ("d2026.bin", "*NEWRECORD\nMH = Gout\n", "Give its XML file"),
        ("a.owl", "<rdf:RDF/>", "Give the ontology's OBO file"),
        ("a.xml", "<a/>", "no MeSH descriptors"),
        ("MRCONSO.RRF", "C1|ENG|flu|\n", "line 1: a row needs 18 fields"),
        ("MRSTY.RRF", "C1|T047|a|b|c|d|\n", "Give MRCONSO.RRF with it"),
        ("a.csv.gz", b"\x1f\x8b\x08\x00abc", "damaged"),
    ],
)
def test_a_bad_file_is_refused_with_its_line_and_cause(saved, name, content, message):
    with pytest.raises(InputError, match=message):
        assemble("pubmed-queries", [("", saved(name, content))])


def test_obo_gives_names_and_exact_synonyms_of_living_terms(saved):
    path = saved(
        "doid.obo",
        'default-namespace: disease\n\n[Term]\nid: DOID:1\nname: gout\nsynonym: "podagra" EXACT []\n'
        'synonym: "arthritis" BROAD []\n\n[Term]\nid: DOID:2\nname: dropsy\nis_obsolete: true\n\n[Typedef]\nid: part\n',
    )
    assert read_dictionary([path]).entries == [Entry(("gout", "podagra"), "", "DOID:1", ("disease", "DOID"))]


def test_obo_that_bends_the_grammar_is_read(saved):
    path = saved(
        "old.txt",
        "format-version: 1.0\ndate: 2020\n\n[Term]\nid: X:1 ! one\nname: N-{2-[a]}amide\nxref: Wikipedia:An amide\n"
        'exact_synonym: "the \\"amide\\"" []\nsynonym: "related" []\ncreation_date: Monday\nown_tag: 1\n',
    )
    assert read_dictionary([path]).entries == [Entry(("N-{2-[a]}amide", 'the "amide"'), "", "X:1", ("X",))]


@pytest.mark.parametrize(
    ("name", "content", "label"),
    [
        ("a.json", '{"Drug": ["aspirin", "heparin"]}', ""),
        ("a.json", '["aspirin", "heparin"]', "Drug"),
        ("a.jsonl", '{"term": "aspirin", "label": "Drug"}\n{"term": "heparin", "label": "Drug"}', ""),
        ("a.txt", "term,label\naspirin,Drug\nheparin,Drug\n", "Drug"),
        ("a.csv", "Drugs\naspirin\nheparin\n", "Drug"),
        ("a.csv", "term,label\naspirin,Drug\nheparin,Drug\nTotal,2\n", ""),
    ],
)
def test_headings_and_totals_are_no_terms(saved, name, content, label):
    entries = read_dictionary([saved(name, content)], label).entries
    assert entries == [Entry(("aspirin",), "Drug"), Entry(("heparin",), "Drug")]


def test_nlms_journal_list(saved):
    record = (
        "-----\nJrId: 1\nJournalTitle: Gout: a journal\nMedAbbr: Gout J\nISSN (Print): \nIsoAbbr: Gout J\nNlmId: 77\n"
    )
    entries = read_dictionary([saved("J_Medline.txt", record)]).entries
    assert entries == [Entry(("Gout: a journal", "Gout J"), "Journal Name", "NLM:77")]


def test_mesh_descriptors_and_supplementary_concepts(saved):
    terms = "<ConceptList><Concept><TermList><Term><String>{}</String></Term></TermList></Concept></ConceptList>"
    descriptors = (
        "<DescriptorRecordSet><DescriptorRecord><DescriptorUI>D1</DescriptorUI><DescriptorName><String>Gout</String>"
        "</DescriptorName><TreeNumberList><TreeNumber>C05.550</TreeNumber></TreeNumberList>"
        f"{terms.format('Podagra')}</DescriptorRecord></DescriptorRecordSet>"
    )
    supplement = (
        '<?xml version="1.0"?><SupplementalRecordSet><SupplementalRecord SCRClass="1"><SupplementalRecordUI>C2'
        "</SupplementalRecordUI><SupplementalRecordName><String>bevonium</String></SupplementalRecordName>"
        "</SupplementalRecord></SupplementalRecordSet>"
    )
    files = [("", saved("desc.xml", descriptors)), ("", saved("supp2026.gz", gzip.compress(supplement.encode())))]
    [found] = assemble(dictionaries=files)[0].suggest([Document("d", "podagra, bevonium")])
    assert [(span.label, span.concept) for span in found] == [
        ("Disorders", "MESH:D1"),
        ("Chemicals and Drugs", "MESH:C2"),
    ]


def test_umls_takes_its_types_from_the_file_beside_it_and_cancer_is_never_the_crab(saved):
    names = [
        ("C1", "ENG", "Cancer", "N"),
        ("C2", "ENG", "crab", "N"),
        ("C2", "ENG", "old", "O"),
        ("C2", "FRE", "crabe", "N"),
    ]
    saved("MRSTY.RRF", "C1|T204|a|b|c|d|\nC2|T204|a|b|c|d|\n")
    path = saved("MRCONSO.RRF", "".join(f"{cui}|{lat}|P{'|' * 12}{name}|0|{off}||\n" for cui, lat, name, off in names))
    assert [entry.names for entry in read_dictionary([path], language="en").entries] == [("Cancer",), ("crab",)]
    found = labelled(assemble(dictionaries=[("", path)])[0], "cancer crab")
    assert found == [("cancer", "Disorders"), ("crab", "Living Beings")]


def test_spacy_patterns_become_terms_where_they_can_and_rules_where_not(saved):
    patterns = [
        {"label": "DRUG", "pattern": [{"lower": "crystal"}, {"lower": "meth"}], "id": "m"},
        {"label": "DRUG", "pattern": "LSD"},
        {"label": "DOSE", "pattern": [{"LIKE_NUM": True}, {"LOWER": "mg"}]},
    ]
    path = saved("patterns.jsonl", "\n".join(map(json.dumps, patterns)))
    assert (len(read_dictionary([path]).entries), len(read_dictionary([path]).rules)) == (2, 1)
    expected = [("Crystal meth", "DRUG"), ("LSD", "DRUG"), ("5 mg", "DOSE")]
    for pipeline, _ in (assemble(dictionaries=[("", path)]), assemble(rule_files=[path])):
        assert labelled(pipeline, "Crystal meth, LSD 5 mg") == expected


@pytest.mark.parametrize(
    ("name", "label", "count", "text", "concept"),
    [
        ("desc2015-subset.xml", "", 2, "A23187", "MESH:D000001"),
        ("MRCONSO.RRF", "", 2, "(131)I-MAA", "UMLS:C0000005"),
        ("PharmaceuticalDoseForm.tsv", "Form", 538, "soluciones orales", "10105000"),
        ("RouteOfAdministration.tsv", "Route", 102, "via otica", "20001000"),
        ("drugs_patterns.jsonl", "", 118, "Cocaine", ""),
        ("journal_abbreviations_entrez.csv", "Journal", 19506, "J Biol Chem", ""),
    ],
)
def test_real_files(shared_data, name, label, count, text, concept):
    pipeline, notices = assemble(dictionaries=[(label, shared_data / "dictionaries" / name)])
    [[span]] = pipeline.suggest([Document("d", text)])
    assert (len(pipeline.dictionaries[0].index.entries), span.quote(text), span.concept) == (count, text, concept)
    assert any("cut off" in notice for notice in notices) == name.endswith(".xml")


def test_two_lists_side_by_side_are_not_taken_for_terms_and_labels(saved):
    rows = "".join(f"{letter}itis,{letter}azole\n" for letter in "bcdfghjklmnpqrstvwxz")
    with pytest.raises(InputError, match="cannot be told apart"):
        assemble("", [("", saved("lists.csv", f"Disease,Drug\n{rows}"))], [])


def test_a_small_binary_file_is_no_term_list(saved):
    with pytest.raises(InputError, match="line 2: the term holds a control character"):
        read_dictionary([saved("terms.txt", b"gout\nx\x01\x02y\n")], "Disease")
