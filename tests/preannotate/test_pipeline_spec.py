import pytest
from msgspec import structs

from annotator.actions import projects
from annotator.text import Document
from preannotate import command_pipeline, project_pipeline
from preannotate.actions import terms
from preannotate.pipeline_spec import RuleSpec, build, dump, load
from preannotate.sources.rules import Rule
from tests.preannotate.cast import labelled
from tests.preannotate.sources.cast import TEXT, analysis, as_json


@pytest.fixture
def from_files(tmp_path):
    files = {"terms.csv": "gout,Disease", "mm.out": as_json(analysis("1"))}
    files["rules.toml"] = "[[rule]]\nname = 'dose'\nlabel = 'Dose'\npattern = '\\d+ mg'"
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    dictionaries = [("", tmp_path / "terms.csv"), ("", tmp_path / "mm.out")]
    spec, _ = command_pipeline.describe("", dictionaries, [tmp_path / "rules.toml"], None)
    for name in files:
        (tmp_path / name).unlink()
    return spec


def sources_after_storing(spec, *texts):
    original, loaded = build(spec), build(load(dump(spec)))
    documents = [Document("d", text) for text in texts]
    assert (loaded.version, loaded.suggest(documents)) == (original.version, original.suggest(documents))
    return {span.source for spans in loaded.suggest(documents) for span in spans}


def test_a_commands_pipeline_is_built_again_from_its_bytes_alone(from_files):
    assert sources_after_storing(from_files, TEXT, "5 mg for gout") == {"mm", "terms", "rule"}


def test_a_projects_pipeline_is_built_again_from_its_bytes_alone(db, django_assert_num_queries):
    project = projects.create_project(None, name="Leaflets", preset="spc-es")
    terms.add_term(project, None, term="zelvora", label="Medicament")
    terms.mute_term(project, None, term="cefalea")
    spec = project_pipeline.describe(project)
    with django_assert_num_queries(0):
        assert len(sources_after_storing(spec, "Tome 5 mg de zelvora o ibuprofeno.")) >= 3
        assert sources_after_storing(spec, "cefalea") == set()


def test_a_rule_that_is_not_sound_is_left_out_with_its_cause(from_files):
    pipeline = build(structs.replace(from_files, sources=[RuleSpec(Rule("odd", "Nothing", "x")), *from_files.sources]))
    assert "“Nothing” is not a label" in pipeline.failures["odd"]
    assert labelled(pipeline, "x, 5 mg") == [("5 mg", "Dose")]
