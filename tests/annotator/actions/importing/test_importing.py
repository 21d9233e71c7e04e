import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from annotator.actions import deleting, projects, schemes, uploads
from annotator.actions.importing import (
    ImportOptions,
    delivering,
    import_documents,
    inputs_at,
    matching,
    read_inputs,
    storing,
)
from annotator.errors import InputError
from annotator.formats import Notices
from annotator.models import Batch, Gold, SourceText, StoredDocument, StoredFile, User, Worksheet
from annotator.models.documents import Parcel
from annotator.queries.assignable import default_people
from annotator.queries.exports import Export, ExportOptions
from annotator.text import Annotations, Document, Label, Span
from tests.support import add_batches, exported, finish, give, opened, run_jobs

GOUT = Document("1", "has gout", (Span(4, 8, "Disease"),))


def imported(project, documents, **options):
    return import_documents(project, documents, ImportOptions(**options), "test")


def numbered(count):
    return [Document(str(number), f"text {number}") for number in range(count)]


def upload(project, user, name, content, **options):
    sent = uploads.receive(project, user, files=[SimpleUploadedFile(name, content)], **{"preview": False, **options})
    run_jobs()
    sent.refresh_from_db()
    return sent


@given(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), min_size=1))
def test_a_text_comes_out_exactly_as_it_went_in(db, text):
    project = projects.create_project(None, name="Texts")
    document = Document("1", text, (Span(0, len(text), "All"),), {"z": 1, "a": [text]}, annotator="someone")
    imported(project, [document], spans_as="annotations")
    assert exported(project) == [document]


def test_documents_fill_batches_of_200_in_order_and_later_uploads_go_on_counting(project):
    assert imported(project, numbered(450)).batches == [1, 2, 3]
    assert imported(project, [GOUT.replace(id="x")]).batches == [4]
    assert [batch.size for batch in Batch.objects.of(project).order_by("number")] == [200, 200, 50, 1]
    assert [document.id for document in exported(project, layer="suggestions")] == [*map(str, range(450)), "x"]


def test_a_large_batch_goes_in_and_out_in_pieces_without_loss(project):
    imported(project, numbered(2300), batch_size=2100)
    assert [document.id for document in exported(project, layer="suggestions")] == list(map(str, range(2300)))


def test_a_seed_repeats_a_sample_and_a_shuffle(db):
    def drawn(**options):
        project = projects.create_project(None, name="Draw")
        imported(project, numbered(50), **options)
        return [int(document.id) for document in exported(project, layer="suggestions")]

    sample = drawn(sample=10, seed=3)
    assert len(sample) == 10
    assert sample == sorted(sample) == drawn(sample=10, seed=3) != drawn(sample=10, seed=4)
    assert sorted(shuffled := drawn(shuffle=True)) == list(range(50)) != shuffled


def test_the_same_file_twice_adds_nothing_and_another_text_under_a_used_id_is_kept_apart(project):
    imported(project, numbered(2))
    outcome = imported(project, [*numbered(2), Document("1", "something else")])
    assert (outcome.documents, outcome.known) == (1, 2)
    assert "longer id" in outcome.notices[0]
    assert imported(project, [Document("1", "something else")]).documents == 0
    assert len({document.id for document in exported(project, layer="suggestions")}) == 3


def test_annotators_files_one_after_another_meet_on_the_same_documents(project):
    imported(project, [GOUT.replace(annotator="ana")], spans_as="annotations")
    imported(project, [GOUT.replace(annotator="luis", spans=())], spans_as="annotations")
    assert StoredDocument.objects.count() == 1
    assert [(d.annotator, len(d.spans)) for d in exported(project)] == [("ana", 1), ("luis", 0)]


def test_an_import_never_replaces_what_a_person_did(project, first):
    finish(*opened(*give(add_batches(project, [GOUT]), first)), [])
    Gold.objects.create(document=StoredDocument.objects.get(), annotations=Annotations(), origin="adjudicated")
    for role in ("annotations", "gold", "suggestions"):
        assert len(imported(project, [GOUT.replace(annotator="first")], spans_as=role).notices) == 2
    assert (Worksheet.objects.get().annotations.spans, Gold.objects.get().annotations.spans) == ((), ())


def test_a_name_in_a_file_lets_no_account_into_the_project(project, outsider, pages_as):
    imported(project, [GOUT.replace(annotator="outsider")], spans_as="annotations")
    assert pages_as(outsider).get("/api/v1/projects/trial/").status_code == 404


def test_labels_are_mapped_added_or_left_out_and_it_is_said(project):
    spans = (Span(0, 3, "illness"), Span(0, 8, "Phrase", attributes={"mood": "plain"}), Span(4, 8, "noise"))
    outcome = imported(
        project, [GOUT.replace(spans=spans)], spans_as="gold", labels={"illness": "disease", "noise": ""}
    )
    assert [span.label for span in exported(project, layer="gold")[0].spans] == ["Disease", "Phrase"]
    assert outcome.notices == ["Labels added to the project: 1 (Phrase)", "Spans left out, as you chose: 1 (noise)"]
    added = project.scheme.find("Phrase")
    assert (added.overlap, added.attributes[0].values) == ("nest", ("plain",))


def test_gold_from_several_annotators_is_refused(project):
    with pytest.raises(InputError, match="ana, luis"):
        imported(project, [GOUT.replace(annotator="ana"), GOUT.replace(annotator="luis")], spans_as="gold")


def test_sentences_go_back_on_their_text_once_all_are_finished(project, first):
    text = "The patient has gout. She takes aspirin."
    one, two = opened(*give(add_batches(project, [Document("spc", text)], split="sentences"), first))
    finish(two, [Span(10, 17, "2")])
    export = Export(project, ExportOptions(whole_texts=True))
    assert list(export.documents()) == []
    assert "only some of their sentences" in export.notices.lines()[0]
    finish(one, [])
    [whole] = exported(project, whole_texts=True)
    assert (whole.id, whole.text, whole.spans[0].quote(text)) == ("spc", text, "aspirin")


def test_an_upload_that_fails_stores_nothing_and_names_the_line(project, lead):
    failed = upload(project, lead, "notes.jsonl", b'{"text": "one"}\n{"text": "two"}\n{"text": \n')
    assert "notes.jsonl, line 3" in failed.job.error
    assert not Batch.objects.exists()


def test_an_import_that_dies_half_way_shows_nothing_and_can_run_again(project, lead, monkeypatch):
    content = "\n".join(f"query {number}" for number in range(30)).encode()
    with monkeypatch.context() as dying:
        dying.setattr(storing._Storing, "publish", lambda self: 1 / 0)
        dying.setattr(storing, "_discard", lambda *what: None)
        sent = upload(project, lead, "queries.txt", content, batch_size=10)
    assert (StoredDocument.objects.count(), StoredDocument.objects.of(project).count()) == (30, 0)
    project.jobs.update(error="")
    assert run_jobs() == []
    assert StoredDocument.objects.count() == StoredDocument.objects.of(project).count() == 30
    assert [batch.number for batch in sent.batches.order_by("number")] == [1, 2, 3]
    assert not StoredFile.objects.filter(name="queries.txt").exists()


def test_a_preview_stores_no_documents(project, lead):
    sent = upload(project, lead, "list.csv", "título;texto\na;fièvre\n".encode("cp1252"), preview=True)
    assert (sent.preview["documents"], sent.preview["first"][0]["text"]) == (1, "fièvre")
    assert not Batch.objects.exists()


def test_a_nul_is_replaced_at_the_same_length_on_either_database(project, lead):
    sent = upload(project, lead, "a.jsonl", b'{"text": "one"}\n{"text": "t\\u0000wo"}\n{"text": "three"}\n')
    assert [len(document.text) for document in exported(project, layer="suggestions")] == [3, 4, 5]
    assert sent.outcome["notices"]


def test_pseudonyms_hide_names(project):
    imported(project, [GOUT.replace(annotator="ana"), GOUT.replace(annotator="luis")], spans_as="annotations")
    assert [document.annotator for document in exported(project, pseudonyms=True)] == ["annotator 1", "annotator 2"]


def test_a_preview_proposes_finished_work_for_several_annotators_until_told_otherwise(project, lead):
    content = b'{"id": "1", "text": "flu", "annotator": "ana"}\n{"id": "1", "text": "flu", "annotator": "luis"}'
    sent = upload(project, lead, "team.jsonl", content, preview=True)
    assert sent.options["spans_as"] == "annotations"
    uploads.process(sent, preview=True, spans_as="nothing")
    run_jobs()
    sent.refresh_from_db()
    assert sent.options["spans_as"] == "nothing"


def test_a_preview_proposes_sentences_for_an_spc(project, lead, shared_data):
    [spc] = (shared_data / "spc").glob("xenical*.pdf")
    sent = upload(project, lead, spc.name, spc.read_bytes(), preview=True)
    assert sent.options["split"] == "sentences"
    assert sent.preview["documents"] > 100


@pytest.fixture
def meanwhile(monkeypatch):
    """Has something happen once, between an import's storing and its publishing."""

    def arrange(happening):
        publish = storing._Storing.publish

        def late(self):
            monkeypatch.setattr(storing._Storing, "publish", publish)
            happening()
            return publish(self)

        monkeypatch.setattr(storing._Storing, "publish", late)

    return arrange


def test_an_import_that_is_stopped_leaves_no_labels_people_or_texts(project, meanwhile):
    before, accounts = project.scheme, set(User.objects.all())
    work = Document("1", "He has gout. It hurts.", (Span(0, 2, "Person"),), annotator="ana")
    meanwhile(lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        imported(project, [work], spans_as="annotations", split="sentences")
    project.refresh_from_db()
    assert (project.scheme, set(User.objects.all())) == (before, accounts)
    assert not SourceText.objects.exists()
    assert not Batch.objects.exists()


def test_a_label_that_is_added_during_an_import_takes_none_of_its_spans(project, meanwhile):
    meanwhile(lambda: schemes.add_labels(project, [Label("Other")]))
    outcome = imported(project, [GOUT.replace(spans=(Span(0, 3, "Verb"),), annotator="ana")], spans_as="annotations")
    assert [span.label for span in exported(project)[0].spans] == ["Verb"]
    assert outcome.notices == ["Labels added to the project: 1 (Verb)"]
    assert project.memberships.get(user__username="ana").active


def test_two_annotators_files_that_are_imported_at_once_meet_on_the_same_documents(project, meanwhile):
    meanwhile(lambda: imported(project, [GOUT.replace(annotator="ana")], spans_as="annotations"))
    imported(project, [GOUT.replace(annotator="luis")], spans_as="annotations")
    assert StoredDocument.objects.count() == 1
    assert sorted(document.annotator for document in exported(project)) == ["ana", "luis"]


def test_two_people_s_files_of_one_name_that_are_imported_at_once_stay_apart(project, meanwhile):
    imported(project, [GOUT.replace(spans=())])
    meanwhile(lambda: imported(project, [GOUT], spans_as="annotations"))
    imported(project, [GOUT.replace(spans=())], spans_as="annotations")
    assert [(one.annotator, len(one.spans)) for one in exported(project)] == [("test", 1), ("test (2)", 0)]


def test_gold_for_a_batch_that_is_deleted_during_the_import_is_not_lost(project, meanwhile):
    batches = add_batches(project, [GOUT])
    meanwhile(lambda: deleting.delete_batches(project, batches=batches))
    imported(project, [GOUT], spans_as="gold")
    assert exported(project, layer="gold") == [GOUT]


def test_labels_that_differ_in_case_or_spacing_are_one_and_allow_what_each_does(project):
    spans = (
        Span(0, 3, "Side  effect", attributes={"grade": "1"}),
        Span(0, 8, "Side\xa0effect"),
        Span(4, 8, "Side\xa0effect"),
        Span(9, 12, "side effect", attributes={"grade": "2"}),
    )
    for name in "12":
        imported(project, [Document(name, "has gout now", spans)], spans_as="gold")
    assert [[span.label for span in one.spans] for one in exported(project, layer="gold")] == [["Side effect"] * 4] * 2
    added = project.scheme.find("side effect")
    assert (added.overlap, added.attributes[0].values) == ("nest", ("1", "2"))


def test_a_map_holds_in_any_letter_case_unless_a_spelling_has_its_own(project):
    spans = (Span(0, 1, "ILL.x"), Span(1, 2, "Ill.x"), Span(2, 3, "ill.x"))
    imported(project, [GOUT.replace(spans=spans)], spans_as="gold", labels={"ill.x": "Drug", "Ill.X": "Disease"})
    assert [span.label for span in exported(project, layer="gold")[0].spans] == ["Disease", "Disease", "Drug"]


def test_two_different_sets_of_spans_are_not_mixed_into_one_gold(project):
    with pytest.raises(InputError, match="document 1: it comes more than once"):
        imported(project, [GOUT, GOUT.replace(spans=(Span(0, 8, "Disease"),))], spans_as="gold")
    assert imported(project, [GOUT, GOUT], spans_as="gold").documents == 1


def test_files_of_one_name_in_two_folders_are_two_people_s_work(tmp_path):
    paths = [tmp_path / "ana/work.jsonl", tmp_path / "luis/work.jsonl", tmp_path / "dr.eva/1.jsonl"]
    for path in paths:
        path.parent.mkdir()
        path.write_text('{"text": "gout"}')
    found = read_inputs(inputs_at([*paths[:2], paths[2].parent]), ImportOptions(spans_as="annotations"), Notices())
    assert [one.signature.fallback for one in found] == ["ana/work", "luis/work", "dr.eva"]


def test_annotators_go_out_in_the_order_of_their_names(project):
    imported(project, [GOUT.replace(annotator="zoe"), GOUT.replace(annotator="ana")], spans_as="annotations")
    assert [document.annotator for document in exported(project)] == ["ana", "zoe"]


def test_new_work_is_not_proposed_for_someone_who_is_only_a_name_in_a_file(project, first):
    before = default_people(project)
    imported(project, [GOUT.replace(annotator="ana")], spans_as="annotations")
    assert default_people(project) == before
    assert "first" in before


def test_two_uploads_of_loose_files_are_two_people_s_work(project, lead):
    for label in (b"Disease", b"Drug"):
        files = [SimpleUploadedFile("a.txt", b"gout"), SimpleUploadedFile("a.ann", b"T1\t%s 0 4\tgout\n" % label)]
        uploads.receive(project, lead, files=files, preview=False, spans_as="annotations")
        assert run_jobs() == []
    assert sorted(document.spans[0].label for document in exported(project)) == ["Disease", "Drug"]


def test_replacing_gold_is_said(project):
    imported(project, [GOUT], spans_as="gold")
    assert (
        "Documents whose gold this replaces: 1" in imported(project, [GOUT.replace(spans=())], spans_as="gold").notices
    )


@pytest.mark.parametrize(
    ("document", "message"),
    [
        (GOUT.replace(annotator="a\u200bb"), "annotator 'a.u200bb': A name needs"),
        (GOUT.replace(annotator="ana", spans=(Span(0, 3, "x" * 101),)), "“xxx.* has 101. Map them"),
    ],
)
def test_a_name_that_cannot_be_used_is_quoted(project, document, message):
    with pytest.raises(InputError, match=message):
        imported(project, [document], spans_as="annotations")


def test_the_preview_s_form_maps_names_with_dots_and_says_what_is_wrong(project, lead, pages_as):
    line = b'{"text": "gout", "spans": [{"start": 0, "end": 4, "label": "de.x.Illness"}]}'
    address = reverse("upload-preview", args=["trial", upload(project, lead, "a.jsonl", line, preview=True).id])
    choices = {"preview": "false", "spans_as": "gold"}
    assert "no more than 100" in pages_as(lead).post(address, choices | {"labels.de.x.Illness": "x" * 101}).text
    pages_as(lead).post(address, choices | {"labels.de.x.Illness": "Disease"})
    assert run_jobs() == []
    assert exported(project, layer="gold")[0].spans == (Span(0, 4, "Disease"),)


THREE = Document("spc", "He has gout. She has flu. We have pox.", (Span(7, 11, "Disease"), Span(21, 24, "Disease")))


def test_a_sample_of_sentences_and_then_the_rest_make_one_whole_text(project):
    imported(project, [THREE], split="sentences", spans_as="gold", sample=1)
    imported(project, [THREE], split="sentences", spans_as="gold")
    assert exported(project, layer="gold", whole_texts=True) == [THREE]


def test_a_text_comes_back_whole_for_someone_whose_span_joined_two_sentences(project):
    joining = THREE.replace(annotator="luis", spans=(Span(7, 16, "Disease"), Span(34, 37, "Disease")))
    for work in (joining, THREE.replace(annotator="ana")):
        imported(project, [work], split="sentences", spans_as="annotations")
    assert exported(project, whole_texts=True) == [THREE.replace(annotator="ana"), joining]


def test_gold_that_a_file_marks_as_undecided_still_awaits_adjudication(project):
    imported(project, [GOUT.replace(meta={"gold": "needs adjudication"}), GOUT.replace(id="2")], spans_as="gold")
    assert [gold.document.name for gold in Gold.objects.settled()] == ["2"]
    Gold.objects.update(origin="adjudicated")
    assert [document.meta for document in exported(project, layer="gold")] == [{}, {}]


def by(annotator, count):
    return [document.replace(annotator=annotator, spans=(Span(0, 4, "Thing"),)) for document in numbered(count)]


def test_work_for_known_documents_shows_nothing_if_the_import_stops_before_it_is_published(project, meanwhile):
    imported(project, numbered(5))
    meanwhile(lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        imported(project, by("ana", 5), spans_as="annotations")
    assert (Worksheet.objects.count(), Parcel.objects.count()) == (0, 0)


def test_work_for_known_documents_arrives_whole_if_the_import_dies_after_it_is_published(
    project, lead, api_as, monkeypatch
):
    imported(project, numbered(7))
    imported(project, by("ana", 3), spans_as="annotations")
    monkeypatch.setattr(matching, "CHUNK_DOCUMENTS", 2)
    with monkeypatch.context() as dying:
        dying.setattr(delivering, "finish", lambda upload: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            imported(project, by("ana", 7), spans_as="annotations")
    address = f"/api/v1/projects/trial/uploads/{project.uploads.latest('id').id}/"
    assert api_as(lead).get(address).data["outcome"] is None
    assert run_jobs() == []
    assert exported(project) == by("ana", 7)
    assert api_as(lead).get(address).data["outcome"]["notices"][-1].endswith("from an earlier import: 3")
    assert not Parcel.objects.exists()


def test_someone_who_comes_after_imported_work_gets_suggestions_but_none_from_that_work(admin):
    project = projects.create_project(admin, name="Queries", preset="pubmed-queries")
    text, theirs = "asthma zzyzx", (Span(7, 12, project.scheme.active[0].name),)
    work = [Document(str(number), text, theirs, annotator="ana") for number in range(20)]
    [sheet, *_] = opened(*give(add_batches(project, work, spans_as="annotations"), admin))
    assert (sheet.condition, [span.quote(text) for span in sheet.shown.spans]) == ("assisted", ["asthma"])
