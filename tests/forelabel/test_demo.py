"""The demo's project with all three kinds of annotation."""

from annotator.formats import read
from annotator.formats.reading.schemes import read_scheme
from annotator.models import Gold, Project, Purpose, State, Worksheet
from annotator.text import Scheme, requirements
from forelabel.demo.projects import FOLDER, build_demo
from metrics.verifying import verify


def test_the_notes_use_every_label_and_keep_to_their_scheme():
    scheme = Scheme(read_scheme(FOLDER / "medication" / "labels.toml"))
    notes = [note.annotations for note in read(FOLDER / "medication.jsonl")]
    assert {one.label for note in notes for one in note.all} == set(scheme.by_reference)
    for note in notes:
        assert all(map(scheme.allows, note.relations))
        assert [*requirements.missing_attributes(scheme, note), *requirements.missing_groups(scheme, note)] == []


def test_the_simulated_team_takes_links_negation_and_categories_to_gold(db):
    build_demo()
    project = Project.objects.get(slug="medication")
    begun = Worksheet.objects.of(project).filter(user__simulated=True).exclude(state=State.WAITING)
    assert set(begun.values_list("state", flat=True)) == {State.FINISHED}
    assert any(sheet.shown.relations for sheet in begun.filter(purpose=Purpose.LABEL))
    gold = [one.annotations for one in Gold.objects.of(project).settled()]
    assert len(gold) >= 20
    assert all(len(one.categories) == 1 for one in gold)
    assert sum(len(one.relations) for one in gold) > 3 * len(gold)
    assert any(span.attributes.get("assertion") == "negated" for one in gold for span in one.spans)
    assert verify(lambda done, total: None)[1] == []
