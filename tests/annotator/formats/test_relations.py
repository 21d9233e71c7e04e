"""Relations, as each tool writes and wants them."""

import json

import pytest

from annotator.errors import InputError
from annotator.formats import Notices, write_to
from annotator.formats.reading.schemes import read_scheme
from annotator.text.annotations import Annotations, Category, Relation
from annotator.text.document import Document
from annotator.text.label import Label
from annotator.text.scheme import Scheme
from annotator.text.span import Span
from tests.annotator.formats.helpers import declared, export, json_lines, links, load, save
from tests.commands import run

TEXT = "aspirin stops pain"
DRUG, STOPS, PAIN = Span(0, 7, "Drug"), Span(8, 13, "Effect"), Span(14, 18, "Disease")
SPANS = [{"start": span.start, "end": span.end, "label": span.label} for span in (DRUG, STOPS, PAIN)]
TREATS = Document("d", TEXT, (DRUG, PAIN), relations=(Relation("Treats", DRUG.key, PAIN.key),))


def native(folder, relations, spans=SPANS, **more):
    return json_lines(folder, {"text": TEXT, "spans": spans, "relations": relations, **more})


@pytest.mark.parametrize("more", [{}, {"year": 2020}])
def test_an_end_is_an_index_in_the_file_s_own_order(tmp_path, more):
    [document], _ = load(native(tmp_path, [{"label": "R", "head": 2.0 if more else 2, "tail": 0}], SPANS[::-1], **more))
    assert links(document) == {("aspirin", "R", "pain")}


@pytest.mark.parametrize("more", [{}, {"year": 2020}])
@pytest.mark.parametrize(
    ("ends", "cause"),
    [
        ({"head": 0, "tail": 3}, "numbered from 0 to 2"),
        ({"head": -1, "tail": 0}, "numbered from 0 to 2"),
        ({"head": 0, "tail": "D1"}, "two indexes"),
        ({"head": 0, "tail": None}, "two indexes"),
        ({"head": "0", "tail": "1"}, "without quote marks"),
        ({"head": 0}, "`tail`"),
        ({"head": [0, 7], "tail": 1}, r"relations\[0\].head"),
    ],
)
def test_a_bad_end_is_an_error_with_its_place(tmp_path, ends, cause, more):
    with pytest.raises(InputError, match=f"a.jsonl, line 1: .*{cause}"):
        load(native(tmp_path, [{"label": "R", **ends}], **more))


def test_relations_follow_spans_that_are_moved_or_multiplied_and_are_counted_if_one_is_left_out(tmp_path):
    relations = [{"label": "R", "head": 0, "tail": 2}, {"label": "R", "head": 1, "tail": 2}]
    from_one = [span | {"start": span["start"] + 1, "end": span["end"] + 1} for span in SPANS]
    quoted = [span | {"text": word} for span, word in zip(from_one, TEXT.split(), strict=True)]
    for spans in (quoted, [SPANS[0] | {"label": ["A", "B"]}, *SPANS[1:]]):
        assert links(load(native(tmp_path, relations, spans))[0][0]) == {
            ("aspirin", "R", "pain"),
            ("stops", "R", "pain"),
        }
    [document], notices = load(native(tmp_path, relations, [SPANS[0] | {"text": "other"}, *SPANS[1:]]))
    assert links(document) == {("stops", "R", "pain")}
    assert "one of their ends is missing: 1 (a.jsonl, line 1)" in notices


@pytest.mark.parametrize(
    "fields",
    [
        {"categories": "cs.AI"},
        {"categories": [4, 7]},
        {"categories": [{"id": 1, "name": "a"}]},
        {"relations": "sister"},
        {"relations": ["doi:1"]},
        {"relations": [{"head": "aspirin", "type": "treats", "tail": "pain"}]},
    ],
)
def test_other_people_s_fields_of_the_same_names_stay_metadata(tmp_path, fields):
    assert load(json_lines(tmp_path, {"id": "d", "text": TEXT, **fields}))[0] == [Document("d", TEXT, meta=fields)]


def test_suggested_relations_and_categories_keep_their_origin_and_categories_are_plain_names(tmp_path):
    origin = {"source": "rules", "entry": "r1", "reason": "a pattern", "score": 0.5}
    categories = (Category("A"), Category("B", **origin))
    document = TREATS.replace(relations=(TREATS.relations[0].replace(**origin),), categories=categories)
    path, _ = export(tmp_path, [document], "jsonl")
    line = json.loads(path.read_text())
    assert (line["categories"], line["category_origins"]) == (["A", "B"], {"B": origin})
    assert load(json_lines(tmp_path, line | {"year": 1}))[0] == [document.replace(meta={"year": 1})]
    assert load(path)[0] == [document]
    assert "categories written without their source and reason" in export(tmp_path, [document], "bioc-xml")[1]


def brat(folder, lines):
    save(folder, "d.txt", TEXT)
    return save(folder, "d.ann", f"T1\tDrug 0 7\taspirin\nT2\tEffect 8 13\tstops\nT3\tDisease 14 18\tpain\n{lines}")


def test_a_brat_event_is_relations_from_its_trigger_which_gets_its_attributes(tmp_path):
    lines = "A1\tNegated E1\nE1\tEffect:T2 Theme:T1 Theme2:E2 Arg2:T1\nE2\tDisease:T3 \nR1\tAfter Arg2:T1 Arg1:E2\t\n"
    [document], notices = load(brat(tmp_path, lines + "A2\tDoubtful R1\n"))
    roles = {("stops", "Theme", "aspirin"), ("stops", "Theme", "pain"), ("stops", "Arg2", "aspirin")}
    assert links(document) == roles | {("pain", "After", "aspirin")}
    assert document.spans[1].attributes == {"Negated": "true"}
    assert "Events read as relations from their trigger to each argument, named by its role: 2" in notices
    assert "not on a span or an event: 1" in notices


@pytest.mark.parametrize(
    "line", ["R1\tCPR:4\tArg1:T1\tArg2:T3", "R1 CPR:4 Drug:T1 Effect:T3 ", "R1\tCPR:4 A:T1 B:T3\t[T2]"]
)
def test_a_brat_relation_is_read_as_shared_tasks_write_it(tmp_path, line):
    assert links(load(brat(tmp_path, line))[0][0]) == {("aspirin", "CPR:4", "pain")}


def test_brat_s_equivalents_are_a_chain_without_a_direction(tmp_path):
    path = brat(tmp_path, "*\tEquiv T3 T2 T1\n")
    assert links(load(path)[0][0]) == {("aspirin", "Equiv", "stops"), ("stops", "Equiv", "pain")}
    assert not declared(path)["Equiv"].directed


def test_a_broken_brat_relation_is_an_error_and_a_dangling_one_is_counted(tmp_path):
    with pytest.raises(InputError, match=r"d\.ann, line 4: this is no brat relation"):
        load(brat(tmp_path, "R1\tTreats Arg1:T1\n"))
    assert "ends is missing: 1" in load(brat(tmp_path, "R1\tTreats Arg1:T1 Arg2:T9\n"))[1]


def test_brat_s_configuration_has_the_relations_with_their_ends_and_symmetry(tmp_path):
    both_ways = Label("Va con", kind="relation", directed=False, heads=("Disease",), tails=("Drug",))
    labels = (Label("Drug"), Label("Disease"), both_ways, Label("Drug", kind="relation"))
    relations = (Relation("Drug", DRUG.key, PAIN.key), Relation("Va con", DRUG.key, PAIN.key))
    others = (Label("CID", kind="relation", between="concepts"), Label("Relevant", kind="category"))
    write_to(tmp_path / "a", [TREATS.replace(relations=relations)], "brat", Notices(), Scheme(labels + others))
    run("convert", str(tmp_path / "a"), "--to", "brat", "-o", str(tmp_path / "b"))
    assert read_scheme(tmp_path / "a/annotation.conf") == labels
    for folder in (tmp_path / "a", tmp_path / "b"):
        settings = (folder / "annotation.conf").read_text()
        assert "Va_con\tArg1:Disease, Arg2:Drug, <REL-TYPE>:symmetric\n" in settings
        assert "\nDrug\tArg1" not in settings
        assert "Va_con Arg1:T2 Arg2:T1" in (folder / "d.ann").read_text()
        assert load(folder)[0][0].relations == relations


def test_brat_is_told_to_allow_a_relation_from_before_its_label_was_narrowed(tmp_path):
    labels = (Label("Drug"), Label("Disease"), Label("Treats", kind="relation", heads=("Drug",), tails=("Drug",)))
    write_to(tmp_path / "a", [TREATS], "brat", Notices(), Scheme(labels))
    assert "Treats\tArg1:Drug, Arg2:Drug|Disease\n" in (tmp_path / "a/annotation.conf").read_text()


def test_pubtator_s_relations_are_read_as_bc5cdr_and_biored_write_them(tmp_path):
    lines = [f"7|t|{TEXT}", "7|a|", "7\t0\t7\taspirin\tC\t5743,5742", "7\t14\t18\tpain\tD\tD010146|-1"]
    lines += ["7\tCID\t5743\tD010146", "7\tBind\t5742\t5743\tNovel"]
    [document], notices = load(save(tmp_path, "a.txt", "\n".join(lines)))
    assert [span.concept for span in document.spans] == ["5743|5742", "MESH:D010146|NIL"]
    assert links(document) == {("5743", "CID", "MESH:D010146"), ("5742", "Bind", "5743")}
    assert "further details, since a relation has only a label: 1 (a.txt, line 6)" in notices
    with pytest.raises(InputError, match="an end must be a whole number"):
        load(save(tmp_path, "a.txt", "\n".join([*lines, "7\t0\tx\taspirin\tC\t1"])))


def bioc(folder, passages, relations=()):
    record = {"id": "d", "passages": passages, "relations": list(relations)}
    return load(save(folder, "a.json", json.dumps({"documents": [record]})))


def mention(name, span, shift=0, **infons):
    location = {"offset": span.start + shift, "length": span.end - span.start}
    return {"id": name, "infons": {"type": span.label, **infons}, "locations": [location]}


def nodes(label, **roles):
    return {"infons": {"type": label}, "nodes": [{"refid": name, "role": role} for role, name in roles.items()]}


@pytest.mark.parametrize(
    "relation",
    [
        {"infons": {"relation": "R", "Disease": "D2", "Chemical": "D1"}},
        {"infons": {"entity1": "D1", "entity2": "D2", "type": "R", "novel": "No"}},
        {
            "infons": {"type": "R", "role1": {"identifier": "D1"}, "role2": {"identifier": "D2"}},
            "nodes": [{"refid": "0"}],
        },
        {"infons": {"type": "R", "role1": "Chemical|D1", "role2": "Disease|D2"}},
        nodes("R", Chemical="D1", Disease="D2"),
    ],
)
def test_bioc_s_relations_between_concepts_are_read_in_each_corpus_s_shape(tmp_path, relation):
    annotations = [mention("0", DRUG, identifier="D1"), mention("1", PAIN, identifier="D2")]
    [document], notices = bioc(tmp_path, [{"offset": 0, "text": TEXT, "annotations": annotations}], [relation])
    assert links(document) == {("D1", "R", "D2")}
    assert ("further details" in notices) == ("novel" in relation["infons"])


def test_bioc_s_nodes_are_found_in_their_own_sentence_first_and_then_anywhere(tmp_path):
    first = {"offset": 0, "text": TEXT, "annotations": [mention("0", DRUG), mention("1", STOPS), mention("x", PAIN)]}
    second = {
        "offset": 19,
        "text": "codeine eases ache",
        "annotations": [mention("0", DRUG, 19), mention("1", PAIN, 19)],
    }
    second["relations"] = [nodes("Treats", Arg2="1", Arg1="0")]
    event = nodes("Effect", Cause="0", Trigger="1", Theme="x") | {"id": "E1"}
    passage = {"offset": 0, "sentences": [first, second], "relations": [event]}
    [document], notices = bioc(tmp_path, [passage], [nodes("On", a="x", b="E1"), nodes("Alone", a="x")])
    roles = {("stops", "Cause", "aspirin"), ("stops", "Theme", "pain")}
    assert links(document) == roles | {("codeine", "Treats", "ache"), ("pain", "On", "stops")}
    assert "ends is missing: 1" in notices


def test_a_bioc_relation_is_the_work_of_whoever_marked_its_ends(tmp_path):
    annotations = [mention(name + span.label, span, annotator=name) for span in (DRUG, PAIN) for name in "ab"]
    passage = {"offset": 0, "text": TEXT, "annotations": annotations}
    documents, notices = bioc(tmp_path, [passage], [nodes("R", a="bDrug", b="bDisease")])
    assert [(one.annotator, links(one)) for one in documents] == [("a", set()), ("b", {("aspirin", "R", "pain")})]
    assert "Relations" not in notices


@pytest.mark.parametrize("ending", ["xmi", "json"])
def test_inception_s_relations_slots_and_document_layers_are_read_but_not_its_syntax(tmp_path, ending):
    import cassis

    types = cassis.load_dkpro_core_typesystem()

    def layer(name, supertype="uima.tcas.Annotation", **features):
        made = types.create_type(f"webanno.custom.{name}", supertype)
        for feature, kind in features.items():
            types.create_feature(made, feature, kind, multipleReferencesAllowed=False)
        return made

    string, end = "uima.cas.String", "webanno.custom.Term"
    term = layer("Term", label=string, grade=string, args="uima.cas.FSArray")
    slot = layer("TermArgsLink", "uima.cas.TOP", role=string, target=end)
    relation = layer("Link", Governor=end, Dependent=end, relationType=string, comment=string)
    topic = layer("Topic", "uima.cas.AnnotationBase", label=string, urgent="uima.cas.Boolean", author=string)
    dependency = types.get_type("de.tudarmstadt.ukp.dkpro.core.api.syntax.type.dependency.Dependency")
    cas = cassis.Cas(types, sofa_string=TEXT)
    drug, stops, pain = (term(begin=span.start, end=span.end, label=span.label) for span in (DRUG, STOPS, PAIN))
    stops.args = types.get_type("uima.cas.FSArray")(elements=[slot(role="Theme", target=pain)])
    cas.add_all([drug, stops, pain, topic(label="Pain", urgent=True, author="Ana")])
    cas.add(relation(begin=14, end=18, Governor=drug, Dependent=pain, relationType="Treats", comment="sure"))
    cas.add(relation(begin=0, end=7, Governor=stops, Dependent=drug))
    cas.add(dependency(begin=0, end=7, Governor=stops, Dependent=drug, DependencyType="nsubj"))
    path = save(tmp_path, f"d.{ending}", cas.to_xmi() if ending == "xmi" else cas.to_json())
    [document], notices = load(path)
    assert document.spans == (DRUG, STOPS, PAIN)
    assert links(document) == {("aspirin", "Treats", "pain"), ("stops", "Theme", "pain"), ("stops", "Link", "aspirin")}
    assert (document.categories, document.meta) == ((Category("Pain"), Category("urgent")), {"author": "Ana"})
    assert declared(path)["Pain"].group.name == "Topic"
    assert "further details, since a relation has only a label: 1" in notices


def test_knowtator_s_relations_from_an_annotation_without_offsets_are_counted(tmp_path):
    write_to(tmp_path / "a", [TREATS], "knowtator", Notices())
    path = tmp_path / "a/d.txt.knowtator.xml"
    assert '<mentionSlot id="Treats"/><complexSlotMentionValue value="Forelabel_Instance_2"/>' in path.read_text()
    path.write_text(path.read_text().replace('<span start="0" end="7"/>', ""))
    assert "ends is missing: 1" in load(path)[1]


def test_what_the_manifest_kept_stays_with_its_annotator_when_another_adds_to_the_file(tmp_path):
    write_to(tmp_path / "a", [TREATS.replace(categories=(Category("A"),))], "knowtator", Notices())
    path = tmp_path / "a/d.txt.knowtator.xml"
    path.write_text(path.read_text().replace('<span start="0"', '<annotator>luis</annotator><span start="0"'))
    assert {one.annotator: len(one.categories) for one in load(path)[0]} == {"luis": 0, "": 1}


def label_studio(folder, *arrows, work="annotations"):
    results = [{"type": "relation", "from_id": head, "to_id": tail, **more} for head, tail, more in arrows]
    results += [{"id": span["label"], "value": span | {"labels": [span["label"]]}} for span in SPANS]
    return save(
        folder, "a.json", json.dumps([{"data": {"text": TEXT}, work: [{"result": results, "model_version": "m"}]}])
    )


@pytest.mark.parametrize("work", ["annotations", "predictions"])
def test_label_studio_s_arrows_are_read_as_they_point(tmp_path, work):
    path = label_studio(
        tmp_path,
        ("Disease", "Drug", {"direction": "left", "labels": ["Treats", "Eases"]}),
        ("Effect", "Disease", {"direction": "bi", "labels": ["Treats"]}),
        ("Effect", "Drug", {"direction": "bi", "labels": ["With"]}),
        ("Drug", "Effect", {"direction": "right", "labels": []}),
        work=work,
    )
    [document], notices = load(path)
    assert links(document) == {
        *(("aspirin", label, "pain") for label in ("Treats", "Eases")),
        *(("aspirin", label, "stops") for label in ("With", "Related")),
        ("stops", "Treats", "pain"),
        ("pain", "Treats", "stops"),
    }
    assert {relation.source for relation in document.relations} == {"m"}
    assert [name for name, label in declared(path).items() if not label.directed] == ["With"]
    assert "Relations without a label, now called “Related”: 1" in notices


def test_label_studio_gets_suggested_relations_as_predictions(tmp_path):
    suggested = TREATS.annotated(TREATS.annotations.map(lambda one: one.replace(source="rules")))
    [task] = json.loads(export(tmp_path, [suggested], "label-studio")[0].read_text())
    assert [result["type"] for result in task["predictions"][0]["result"]] == ["labels", "labels", "relation"]


def test_label_studio_gets_two_heads_on_a_relation_without_a_direction(tmp_path):
    scheme = Scheme((Label("Treats", kind="relation", directed=False),))
    [task] = json.loads(export(tmp_path, [TREATS], "label-studio", scheme=scheme)[0].read_text())
    arrow = {"type": "relation", "from_id": "s1", "to_id": "s2", "direction": "bi", "labels": ["Treats"]}
    assert task["annotations"][0]["result"][-1] == arrow


@pytest.mark.parametrize(
    ("back", "arrows"),
    [
        ((), {("s1", "s2"): ("right", ["Eases", "Treats"]), ("s2", "s1"): ("bi", ["With"])}),
        (("Needs",), {("s1", "s2"): ("right", ["Eases", "Treats"]), ("s2", "s1"): ("right", ["Needs", "With"])}),
    ],
)
def test_label_studio_gets_one_arrow_from_a_span_to_another_since_its_editor_drops_a_second(tmp_path, back, arrows):
    forth = [Relation(name, DRUG.key, PAIN.key) for name in ("Treats", "Eases", "With")]
    annotations = Annotations.of([DRUG, PAIN, *forth, *(Relation(name, PAIN.key, DRUG.key) for name in back)])
    scheme = Scheme((Label("With", kind="relation", directed=False),))
    [task] = json.loads(export(tmp_path, [TREATS.annotated(annotations)], "label-studio", scheme=scheme)[0].read_text())
    written = task["annotations"][0]["result"][2:]
    assert [((one["from_id"], one["to_id"]), (one["direction"], one["labels"])) for one in written] == [*arrows.items()]


@pytest.mark.parametrize(
    ("annotations", "fields"),
    [
        ([DRUG], ["label"]),
        ([DRUG, Relation("CID", "D1", "D2")], ["label"]),
        ([Category("A")], ["label"]),
        ([DRUG, Category("A")], ["entities", "cats"]),
        (TREATS.annotations.all, ["entities", "relations"]),
    ],
)
def test_every_line_for_doccano_has_the_shape_of_the_project_that_the_last_one_needs(tmp_path, annotations, fields):
    documents = [Document("bare", "gout"), Document("d", TEXT).annotated(Annotations.of(annotations))]
    lines = export(tmp_path, documents, "doccano")[0].read_text().splitlines()
    assert [list(json.loads(line)) for line in lines] == [["id", "text", *fields, "meta"]] * 2


def test_doccano_gets_its_shape_from_the_scheme_where_there_is_one(tmp_path):
    scheme = Scheme((Label("Drug"), Label("Treats", kind="relation")))
    path, _ = export(tmp_path, [Document("bare", "gout")], "doccano", scheme=scheme)
    assert json.loads(path.read_text())["relations"] == []
    assert load(export(tmp_path, [TREATS], "doccano", scheme=Scheme())[0])[0] == [TREATS]


def test_doccano_gets_no_span_id_twice_and_counts_units_with_relations_too(tmp_path):
    moved = TREATS.annotations.map_spans(lambda span: span.shifted(1))
    documents = [TREATS, Document("e", "🙂" + TEXT).annotated(moved)]
    path, _ = export(tmp_path, documents, "doccano")
    entities = [entity for line in path.read_text().splitlines() for entity in json.loads(line)["entities"]]
    assert (len({entity["id"] for entity in entities}), entities[2]["start_offset"]) == (4, 2)
    assert load(path)[0] == documents


def test_prodigy_s_relations_have_their_spans_and_last_tokens_and_one_to_a_bare_word_is_counted(tmp_path):
    task = json.loads(export(tmp_path, [TREATS], "prodigy")[0].read_text())
    [relation] = task["relations"]
    child = {"start": 14, "end": 18, "token_start": 2, "token_end": 2, "label": "Disease"}
    assert (relation["head"], relation["child"], relation["child_span"]) == (0, 2, child)
    task["relations"] += [relation | {"head": 1, "head_span": {"start": 8, "end": 13, "label": None}}]
    task["relations"] += [{"head": 2, "child": 0, "label": "By"}]
    [document], notices = load(json_lines(tmp_path, task))
    assert links(document) == {("aspirin", "Treats", "pain"), ("pain", "By", "aspirin")}
    assert "ends is missing: 1" in notices
