"""The team's choices follow its finished work, and never reach the text that they were made in."""

import pytest

from annotator.actions import deleting, schemes
from annotator.actions.importing import undoing
from annotator.models import Project, Upload
from annotator.text import Document, Span
from preannotate.concepts.choices import StoredChoices
from preannotate.learning.actions import learn_afresh, set_mode
from preannotate.learning.status import status_of
from preannotate.models import ChosenConcept
from tests.preannotate.concepts.support import CHILL, COLD, ids_for, sheet_for, span_on
from tests.support import add_batches, finish, give, opened, run_jobs, save


def choose(sheet, words, concept, label="2"):
    finish(sheet, [span_on(sheet, words, label, concept=concept)])
    assert run_jobs() == []
    return sheet


def imported(concept, annotator=""):
    return Document("known", "Zorbax helps.", (Span(0, 6, "Drug", concept=concept),), annotator=annotator)


@pytest.fixture
def offered(project, second, api_as):
    """The ids that someone gets for "zorbax" in a document of their own."""
    sheet = sheet_for(project, second, "More zorbax.")

    def ids(label="2"):
        assert run_jobs() == []
        return ids_for(api_as(second), sheet, "zorbax", label)

    return ids


def test_a_choice_counts_while_its_document_is_finished_and_its_batch_is_there(project, first, offered):
    sheet = choose(sheet_for(project, first, "Zorbax helps."), "Zorbax", "X:1")
    assert offered() == ["X:1"]
    save(sheet, "unfinish")
    assert offered() == []
    finish(sheet)
    assert offered() == ["X:1"]
    deleting.delete_batches(project, batches=[sheet.batch])
    assert offered() == []
    deleting.restore_batch(sheet.batch)
    assert offered() == ["X:1"]


def test_the_linker_is_scored_on_imported_gold_and_never_with_a_document_s_own_choice(project):
    words = {"Zorbax": "X:1", "zorbax": "X:1", "Quenol": "X:2"}
    documents = [Document(word, f"{word} helps.", (Span(0, 6, "Drug", concept=id),)) for word, id in words.items()]
    add_batches(project, documents, spans_as="gold")
    [score] = (one.score for one in status_of(project).labels if (one.layer, one.label) == ("concepts", "Drug"))
    assert (score.final, score.suggested, score.right) == (3, 2, 2)


def test_gold_wins_over_imported_work_until_its_import_is_undone(project, first, offered):
    add_batches(project, [imported("X:1", "first")], spans_as="annotations")
    assert offered() == ["X:1"]
    add_batches(project, [imported("X:2")], spans_as="gold")
    assert offered() == ["X:2"]
    undoing.undo_import(Upload.objects.latest("id"))
    assert offered() == ["X:1"]


def test_a_colleagues_choice_never_reaches_the_same_document(project, first, second, api_as):
    one, other = (opened(own)[0] for own in give(add_batches(project, ["Zorbax helps."]), first, second))
    choose(one, "Zorbax", "X:1")
    assert ChosenConcept.objects.exists()
    assert ids_for(api_as(other.user), other, "Zorbax") == []


def test_a_choice_in_one_sentence_never_reaches_another_of_the_same_text(project, first, api_as, offered):
    [assignment] = give(add_batches(project, ["Zorbax helps a lot. Zorbax is new."], split=True), first)
    one, other = opened(assignment)
    choose(one, "Zorbax", "X:1")
    assert (offered(), ids_for(api_as(first), other, "Zorbax")) == (["X:1"], [])


@pytest.mark.parametrize("concept", [COLD, CHILL])
def test_unopened_documents_gain_from_finished_ones(project, first, second, concept):
    [waiting] = give(add_batches(project, ["Another cold."]), second)
    choose(sheet_for(project, first, "A cold."), "cold", concept, "1")
    assert [(span.concept, span.doubt) for span in opened(waiting)[0].annotations.spans] == [(concept, False)]


def test_choices_follow_a_merge_and_its_undoing(project, first, offered):
    choose(sheet_for(project, first, "Zorbax helps."), "Zorbax", "X:1")
    schemes.merge_label(project, "2", into="1")
    assert offered("1") == ["X:1"]
    schemes.undo_merge(project, "2")
    assert (offered("1"), offered("2")) == ([], ["X:1"])


def test_a_label_that_comes_to_take_ids_has_the_earlier_choices(project, first, offered):
    choose(sheet_for(project, first, "Zorbax helps."), "Zorbax", "X:1", "3")
    assert not ChosenConcept.objects.exists()
    schemes.change_label(project, "3", concept_ids="optional")
    assert offered("3") == ["X:1"]


def test_learning_afresh_rebuilds_the_choices(project, first, offered):
    choose(sheet_for(project, first, "Zorbax helps."), "Zorbax", "X:1")
    ChosenConcept.objects.all().delete()
    learn_afresh(project)
    assert offered() == ["X:1"]


def test_a_frozen_learner_takes_in_no_choice_and_one_that_is_off_uses_none(project, first, offered):
    choose(sheet_for(project, first, "Zorbax helps."), "Zorbax", "X:1")
    set_mode(project, mode="frozen")
    choose(sheet_for(project, first, "Zorbax hurts."), "Zorbax", "X:2")
    assert offered() == ["X:1"]
    set_mode(project, mode="off")
    assert offered() == []
    set_mode(project, mode="on")
    assert offered() == ["X:1", "X:2"]


@pytest.mark.parametrize("why", ["as published", "no ids"])
def test_other_projects_keep_their_dictionaries_ids_as_they_were(project, first, why):
    if why == "as published":
        Project.objects.update(as_published=True)
    else:
        schemes.change_label(project, "1", concept_ids="", vocabularies=())
    [span] = sheet_for(project, first, "A cold.").annotations.spans
    assert (span.concept, span.doubt, "its id" in span.reason) == (COLD, False, False)


def test_choices_are_counted_once_for_many_documents_and_none_reads_its_own(project, django_assert_num_queries):
    [batch] = add_batches(project, ["gout", "gout.", "gout!"])
    first, second, _ = documents = list(batch.documents.order_by("id"))
    for document, concept in zip(documents, "AAB", strict=True):
        place = {"project": project, "batch": batch, "document": document, "text": document.id}
        ChosenConcept.objects.create(**place, label="1", phrase="gout", concept=concept, cue="gout")
    choices = StoredChoices(project, [first, second])

    def read_for(document):
        cued = choices.cued("1", {"gout"}, str(document.id))
        return {one.concept: count for one, count in cued.items()}, choices.uses("1", ["A", "C"], str(document.id))

    assert read_for(first) == ({"A": 1, "B": 1}, {"A": 1, "C": 0})
    ChosenConcept.objects.filter(document=second).update(concept="C")
    with django_assert_num_queries(0):
        assert read_for(second) == ({"A": 1, "B": 1}, {"A": 1, "C": 0})
