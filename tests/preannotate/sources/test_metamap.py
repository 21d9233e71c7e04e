import pytest

from annotator.errors import InputError
from annotator.text import Document
from preannotate.command_pipeline import assemble
from tests.preannotate.sources.cast import BANNER, TEXT, analysis, as_json, candidate

ITEMS = {"MappingCandidates": "Candidate"}


def xml(tag, value):
    if isinstance(value, list):
        value = "".join(xml(ITEMS.get(tag, tag[:-1]), one) for one in value)
    elif isinstance(value, dict):
        value = "".join(xml(*item) for item in value.items())
    return f"<{tag}>{value}</{tag}>"


def as_xml(*analyses):
    return BANNER + "".join(f'<?xml version="1.0"?>\n<MMOs>{xml("MMO", one)}</MMOs>\n' for one in analyses)


@pytest.mark.parametrize("write", [as_json, as_xml])
def test_concepts_land_on_the_document_with_their_text_or_id_once_and_with_fragments(tmp_path, write):
    (path := tmp_path / "mm.out").write_text(write(analysis("00000000"), analysis("p2", 7)))
    pipeline, _ = assemble(dictionaries=[("", path)])
    same, by_id, changed, other = pipeline.suggest(
        [Document("q1", TEXT), Document("p2", f"Title: {TEXT}"), Document("p2", "lung or else"), Document("x", "lung")]
    )
    assert [(span.pieces, span.label, span.concept) for span in same] == [
        (((0, 4), (14, 20)), "Disorders", "UMLS:C1"),
        (((9, 13),), "Body Part", "UMLS:C3"),
    ]
    assert by_id == tuple(span.shifted(7) for span in same)
    assert changed == other == ()


def test_of_readings_with_one_score_the_type_table_chooses(tmp_path):
    tied = analysis("1")
    readings = [candidate("C1", "lbpr", -666, (9, 4)), candidate("C2", "tisu", -666, (9, 4))]
    tied["Utterances"][0]["Phrases"] = [{"Mappings": [{"MappingCandidates": [one]} for one in readings]}]
    (path := tmp_path / "mm.out").write_text(as_json(tied))
    [[span]] = assemble(dictionaries=[("", path)])[0].suggest([Document("q1", TEXT)])
    assert (span.label, span.concept) == ("Tissue", "UMLS:C2")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (as_json(analysis("1"))[:-9], "line 5: this is not valid JSON"),
        (as_json(analysis("1"), {}), "document 2.*Utterances"),
        (as_xml(analysis("1"))[:-40], "line 6: this is not well-formed"),
    ],
)
def test_damaged_output_is_refused(tmp_path, content, message):
    (path := tmp_path / "mm.out").write_text(content)
    with pytest.raises(InputError, match=message):
        assemble(dictionaries=[("", path)])
