"""Scheme files with labels of all kinds."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.actions import projects, schemes
from annotator.errors import InputError
from annotator.formats.reading.schemes import read_scheme
from annotator.text import Attribute, Group, Label

DESIGN = Group("Design", one_of=True, required=True)
LABELS = (
    Label("Drug"),
    Label("Dose"),
    Label("Dose", kind="relation", heads=("Drug",), tails=("Dose", "Drug"), directed=False, between="concepts"),
    Label("Dose", kind="category", group=DESIGN),
    Label("Cohort", kind="category", group=DESIGN),
)
TABLE = """Name,Kind,From,To,Directed,Between,Group,One of,Required
Drug,,,,,,Chemicals
Dose,span
Dose,Relation,drug,"Dose, Drug",no,concepts
Dose,category,,,,,Design,yes,x
Cohort,category,,,,,design
"""
TOML = """labels = [
  "Drug",
  "Dose",
  {name = "Dose", kind = "relation", from = "DRUG", to = ["Dose", "Drug"], directed = false, between = "concepts"},
  {name = "Dose", kind = "category", group = "Design"},
  {name = "Cohort", kind = "category", group = {name = "Design", one_of = true, required = true}},
]"""


@pytest.fixture
def read(tmp_path):
    def read_file(name, content, *kind):
        (tmp_path / name).write_text(content)
        return read_scheme(tmp_path / name, *kind)

    return read_file


@pytest.mark.parametrize(("name", "content"), [("a.csv", TABLE), ("a.toml", TOML)])
def test_a_file_gives_all_kinds_which_may_share_a_name(read, name, content):
    assert read(name, content) == LABELS


def test_a_team_s_own_columns_of_those_names_are_passed_over(read):
    assert read("a.csv", "Name,Kind,Group,From\nDrug,chemical,Treatment,UMLS\n") == (Label("Drug"),)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("Dose,span", "Dose,event", "“event” under “kind”. Write one of: span, relation, category"),
        ("design", "design,no,yes", "is “one of"),
    ],
)
def test_a_fault_in_a_table_is_named(read, old, new, cause):
    with pytest.raises(InputError, match=f"a.csv: .*{cause}"):
        read("a.csv", TABLE.replace(old, new))


def test_label_studio_s_relations_and_choices_are_read(read):
    labels = read(
        "a.xml",
        """<View><Relations><Relation value="treats"/></Relations>
        <Labels name="l" toName="t"><Label value="Drug"/><Label value="Disease"/></Labels>
        <Choices name="Assertion" toName="t" perRegion="true" required="true" whenLabelValue="Disease">
          <Choice value="Present" selected="true"/><Choice value="Negated"/></Choices>
        <Choices name="Relevant" toName="t" required="true">
          <Choice value="Yes"/><Choice value="No" hotkey="n"/></Choices>
        <Choices name="Flags" toName="t" choice="multiple"><Choice value="Yes"/></Choices></View>""",
    )
    relevant = Group("Relevant", one_of=True, required=True)
    assert labels == (
        Label("Drug"),
        Label(
            "Disease", attributes=(Attribute("Assertion", ("Present", "Negated"), required=True, default="Present"),)
        ),
        Label("treats", kind="relation"),
        Label("Relevant: Yes", kind="category", group=relevant),
        Label("No", key="n", kind="category", group=relevant),
        Label("Flags: Yes", kind="category", group=Group("Flags")),
    )


def test_only_a_file_that_cannot_say_takes_the_kind_that_it_is_loaded_as(read):
    assert read("a.json", '[{"text": "treats", "suffixKey": "t"}]', "relation") == (
        Label("treats", key="t", kind="relation"),
    )
    assert read("a.txt", "Trial\nCohort", "category")[1] == Label("Cohort", kind="category")
    assert read("a.json", '{"labels": [{"name": "Drug"}]}', "relation") == (Label("Drug"),)


def test_a_file_may_name_the_project_s_labels_and_groups(project, read):
    schemes.add_labels(project, [Label("Trial", kind="category", group=DESIGN)])
    rows = "name,kind,from,to,group,required\nTreats,relation,drug,Disease\nCohort,category,,,Design,yes\n"
    treats, cohort = schemes.add_missing_labels(project, read("a.csv", rows))
    assert (treats.heads, cohort.group) == (("Drug",), DESIGN)


def test_a_scheme_with_a_past_is_downloaded_and_loaded_again_the_same(admin, pages_as, read):
    route = Attribute("route", ("oral",), required=True, default="oral")
    original = projects.create_project(admin, slug="a", labels=[Label("Medicine", attributes=(route,)), *LABELS])
    schemes.merge_label(original, "2", into="1")
    schemes.change_label(original, "3", name="Drug")
    client, empty = pages_as(admin), projects.create_project(admin, slug="b")
    file = client.get("/p/a/settings/labels/scheme.json").content
    projects.create_project(admin, slug="c", labels=read("a.json", file.decode()))
    projects.create_project(admin, slug="d", labels=original.scheme.labels)
    for slug in "ab":
        client.post(f"/p/{slug}/settings/labels/", {"file": SimpleUploadedFile("scheme.json", file)})
    assert {client.get(f"/p/{slug}/settings/labels/scheme.json").content for slug in "abcd"} == {file}
    empty.refresh_from_db()
    assert empty.scheme.find("Dose", "relation").tails == ("Drug", "Medicine")
