"""The demo's project with all three kinds of annotation."""

from pathlib import Path

from django.contrib.staticfiles import finders
from django.utils import timezone

from annotator.actions.opening import up_to_date
from annotator.formats import read
from annotator.formats.reading.schemes import read_scheme
from annotator.models import Assignment, Gold, Project, Purpose, State, Worksheet
from annotator.text import Scheme, requirements
from annotator.text.span import NO_CONCEPT
from forelabel.demo.projects import ANNOTATOR, FOLDER
from forelabel.demo.simulation import NEAR_CONCEPTS
from metrics.verifying import verify
from preannotate.models.learning import TrainingExample
from preannotate.vocabularies.shipped import vocabulary_named
from tests.demo import add_demo


def test_the_sample_that_the_upload_page_offers_has_the_same_notes():
    offered = read(Path(finders.find("samples/nursing-notes.txt")))
    assert [note.text for note in offered] == [note.text for note in read(FOLDER / "medication.jsonl")]


def test_the_notes_use_every_label_and_keep_to_their_scheme():
    scheme = Scheme(read_scheme(FOLDER / "medication" / "labels.toml"))
    notes = [note.annotations for note in read(FOLDER / "medication.jsonl")]
    assert {one.label for note in notes for one in note.all} == set(scheme.by_reference)
    for note in notes:
        assert all(map(scheme.allows, note.relations))
        assert [*requirements.missing_attributes(scheme, note), *requirements.missing_groups(scheme, note)] == []


def test_every_id_of_the_notes_is_in_the_vocabulary_of_its_label():
    spans = [span for note in read(FOLDER / "medication.jsonl") for span in note.spans]
    tied = [label for label in read_scheme(FOLDER / "medication" / "labels.toml") if label.vocabularies]
    assert [label.name for label in tied] == ["Drug", "Condition"]
    for label in tied:
        ids = {span.concept for span in spans if span.label == label.name} - {NO_CONCEPT}
        ids |= {NEAR_CONCEPTS[id] for id in ids & NEAR_CONCEPTS.keys()}
        assert ids <= {concept.id for concept in vocabulary_named(*label.vocabularies).concepts()}


def negated(spans):
    return {(text, span.start) for text, span in spans if "negated" in span.attributes.values()}


def test_the_simulated_team_takes_links_negation_and_categories_to_gold(db):
    add_demo()
    first = Assignment.objects.filter(user__username=ANNOTATOR).earliest("id")
    first.created_at = timezone.now()  # however long the rest took to build
    waiting = list(first.worksheets.all())
    assert waiting and up_to_date(first, waiting) == waiting, "the visitor's first page waits for no job"
    project = Project.objects.get(slug="medication")
    assert project.scheme.find("Drug").vocabularies == ("mesh-chemicals",)
    assert not TrainingExample.objects.filter(project=project).exists()  # none was scored without that vocabulary
    begun = Worksheet.objects.of(project).filter(user__simulated=True).exclude(state=State.WAITING)
    assert set(begun.values_list("state", flat=True)) == {State.FINISHED}
    assert any(sheet.shown.relations for sheet in begun.filter(purpose=Purpose.LABEL))
    shown = [(sheet.document.text, span) for sheet in begun.filter(purpose=Purpose.LABEL) for span in sheet.shown.spans]
    true = [(note.text, span) for note in read(FOLDER / "medication.jsonl") for span in note.spans]
    assert set() < negated(shown) <= negated(true)
    gold = [one.annotations for one in Gold.objects.of(project).settled()]
    assert len(gold) >= 20
    assert all(len(one.categories) == 1 for one in gold)
    assert sum(len(one.relations) for one in gold) > 3 * len(gold)
    assert any(span.attributes.get("assertion") == "negated" for one in gold for span in one.spans)
    assert sum(bool(span.concept) for one in gold for span in one.spans) > 2 * len(gold)
    chosen = {span.concept for sheet in begun.filter(purpose=Purpose.LABEL) for span in sheet.annotations.spans}
    assert chosen & (set(NEAR_CONCEPTS.values()) - {span.concept for one in gold for span in one.spans})
    assert verify(lambda done, total: None)[1] == []
