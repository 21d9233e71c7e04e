"""Tying a label to vocabularies, and the indexes that this needs."""

import shutil

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotator.actions import projects, schemes
from annotator.concept_names import names_of
from annotator.errors import InputError
from annotator.models import Job, JobState, StoredFile
from annotator.text import Label
from preannotate.actions import removing
from preannotate.actions.sources import change_source
from preannotate.concepts import building
from preannotate.concepts.indexes import Library
from tests.preannotate.concepts.support import GOUT, ids_for, search, sheet_for, upload
from tests.support import run_jobs

KIDNEY = "MESH:D007668"


def found(project, person, text):
    return [(span.label, span.concept) for span in sheet_for(project, person, text).annotations.spans]


def test_one_tick_gives_a_label_spans_ids_and_a_credited_source(project, lead, first, pages_as):
    pages, new = pages_as(lead), reverse("new-label", args=["trial"])
    assert "“Anatomy (MeSH)” may fit" in pages.post(new, {"name": "organs", "only-redraw": "true"}).text
    pages.post(new, {"name": "Organ", "vocabularies": ["mesh-anatomy"], "concept_ids": ""})
    project.refresh_from_db()
    assert project.scheme.find("Organ").concept_ids == "optional"
    assert found(project, first, "The kidney.") == [("4", KIDNEY)]
    assert "National Library of Medicine" in pages.get(reverse("sources", args=["trial"])).text


def test_a_vocabulary_that_is_switched_off_suggests_no_spans_but_is_searched(project, first, api_as):
    schemes.change_label(project, "2", vocabularies=("mesh-anatomy",))
    change_source(project.sources.get(key="mesh-anatomy"), enabled=False)
    schemes.change_label(project, "2", name="Organ")
    assert found(project, first, "The kidney.") == []
    best = search(api_as(first), "kidny", "Organ")["results"][0]
    assert (best["id"], best["parents"]) == (KIDNEY, ["Urinary Tract"])


def test_untying_takes_the_source_away_and_leaves_the_ids_part_of_the_work(project, lead, first, api_as):
    url = "/api/v1/projects/trial/labels/3/"
    assert api_as(lead).patch(url, {"vocabularies": ["mesh-anatomy"]}).json()["concept_ids"] == "optional"
    assert api_as(lead).patch(url, {"vocabularies": []}).json()["concept_ids"] == "optional"
    assert found(project, first, "The kidney.") == []
    assert not project.sources.filter(key="mesh-anatomy").exists()


def test_without_ids_a_vocabulary_is_only_searched_and_indexed_when_first_asked(project, first, api_as):
    schemes.change_label(project, "2", concept_ids="", vocabularies=("mesh-humanities",))
    schemes.change_label(project, "2", name="Art", vocabularies=("mesh-humanities",))
    assert found(project, first, "Poetry and religion.") == []
    assert search(api_as(first), "religion", "Art")["preparing"]
    run_jobs()
    assert [search(api_as(first), q, "Art")["results"][0]["name"] for q in ("relgion", "gout")] == ["Religion", "Gout"]
    assert ids_for(api_as(first), sheet_for(project, first, "Religion."), "Religion")[0] == "MESH:D012067"


def test_a_list_without_ids_suggests_spans_and_asks_for_no_ids(project, first):
    assert schemes.change_label(project, "3", vocabularies=("es-routes",)).concept_ids == ""
    assert found(project, first, "Por vía intravenosa.") == [("3", "")]


def test_an_unknown_vocabulary_is_refused_with_the_choices(db):
    with pytest.raises(InputError, match=r"no vocabulary called “mesh”.*mesh-diseases"):
        projects.create_project(None, name="New", labels=[Label("Disease", vocabularies=("mesh",))])


def test_a_merge_hands_the_vocabularies_on_and_its_undoing_restores_both_labels_and_their_order(project):
    before = project.scheme.active
    target = schemes.merge_label(project, "1", into="3")
    assert (target.concept_ids, target.vocabularies) == ("optional", ("dictionary:codes",))
    schemes.undo_merge(project, "1")
    assert [label.replace(merges_undone=0) for label in project.scheme.active] == list(before)


def test_a_tie_follows_its_dictionary_through_renaming_replacing_deleting_and_restoring(project):
    def name():
        project.refresh_from_db()
        names_of(project, [GOUT])
        assert run_jobs() == []
        return names_of(project, [GOUT]).get(GOUT)

    source = change_source(project.sources.get(), name="Our codes", enabled=False)
    assert name() == "Gout"
    upload(project, f"term,label,id\nGouty arthritis,Disease,{GOUT}\n", replaces=source)
    assert name() == "Gouty arthritis"
    removing.delete_source(source)
    assert name() is None
    removing.restore_source(source)
    assert name() == "Gouty arthritis"


def test_erasing_a_dictionary_erases_its_indexes(project, settings):
    source = project.sources.get()
    assert list(settings.HOME.glob("cache/vocabularies/*.sqlite3"))
    removing.delete_source(source)
    removing.erase_source(source)
    assert list(settings.HOME.glob("cache/vocabularies/*")) == []


def test_a_scheme_takes_its_ties_to_another_project_where_the_dictionary_may_come_later(project, admin, pages_as):
    schemes.change_label(project, "2", vocabularies=("mesh-places",), concept_ids="required")
    other, pages = projects.create_project(None, name="Other"), pages_as(admin)
    file = SimpleUploadedFile("scheme.json", pages.get(reverse("download-scheme", args=["trial"])).content)
    listed = pages.post(reverse("labels", args=["other"]), {"file": file}, follow=True).text
    other.refresh_from_db()
    assert other.scheme == project.scheme
    assert "codes (not among the dictionaries now)" in listed
    assert other.sources.get().key == "mesh-places"


def test_a_request_never_builds_an_index_and_queues_one_job_for_it(project, first, api_as, settings):
    shutil.rmtree(settings.HOME / "cache")
    assert [search(api_as(first), "gout") for _ in range(2)] == 2 * [{"results": [], "preparing": True}]
    assert (Job.objects.filter(state=JobState.QUEUED).count(), (settings.HOME / "cache").exists()) == (1, False)
    run_jobs()
    assert search(api_as(first), "gout")["results"][0]["id"] == GOUT


def test_a_damaged_index_is_prepared_again(project, first, api_as):
    Library(project).all[0].path.write_bytes(b"damaged" * 1000)
    assert [search(api_as(first), "gout")["preparing"] for _ in range(2)] == [True, True]
    run_jobs()
    assert search(api_as(first), "gout")["results"][0]["id"] == GOUT


def test_on_a_team_server_an_index_reaches_the_web_host_through_the_database(project, settings, tmp_path):
    settings.HOME = tmp_path / "web"
    assert names_of(project, [GOUT]) == {}
    settings.HOME, settings.REDIS_URL = tmp_path / "worker", "redis://unused"
    building.run(Job.objects.filter(state=JobState.QUEUED).earliest("id"), None)
    settings.HOME, settings.REDIS_URL = tmp_path / "web", ""
    parcels = StoredFile.objects.filter(name__startswith="index/")
    building.fetch(parcels.get(), Library(project).all[0])
    assert (names_of(project, [GOUT]), parcels.count()) == ({GOUT: "Gout"}, 0)


def test_a_merge_s_preview_says_what_becomes_of_ids_and_vocabularies(project, lead, pages_as, api_as):
    schemes.change_label(project, "1", concept_ids="required")
    target = project.scheme.by_reference["3"].name
    said = api_as(lead).get("/api/v1/projects/trial/labels/1/merge/", {"into": "3"}).json()["concepts"]
    assert "required for “Disease”" in said[0]
    assert f"will be optional for “{target}”" in said[0]
    assert said[1] == f"“{target}” will be tied to: codes (this project's)."
    assert said[0] in pages_as(lead).get(reverse("edit-label", args=["trial", "1"]), {"into": "3"}).text
