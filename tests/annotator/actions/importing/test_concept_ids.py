"""A corpus with concept ids, into a project and out again."""

import json
from io import BytesIO
from zipfile import ZipFile

import pytest
from django.urls import reverse
from msgspec import structs

from annotator.actions import schemes
from annotator.models import Batch, Worksheet
from annotator.text import Label
from annotator.text.edits import Edit
from tests.annotator.actions.importing.cast import API
from tests.annotator.formats.helpers import BC5CDR
from tests.commands import run
from tests.support import give, opened, save

PARTS = "\tovarian cancer|peritoneal cancer\n"
CORPUS = {"corpus.txt": BC5CDR.replace("\tDisease\t", "\tIllness\t")}


def pubtator(leading, layer):
    return leading.client.get(f"{API}/export/", {"layer": layer, "to": "pubtator-bc5cdr"}).getvalue().decode()


@pytest.mark.parametrize("layer", ["suggestions", "annotations", "gold"])
def test_a_corpus_leaves_a_project_as_it_came(project, leading, layer):
    leading.upload(CORPUS, layer)
    assert sorted(pubtator(leading, layer).split("\n")) == sorted(CORPUS["corpus.txt"].split("\n"))


@pytest.mark.parametrize(
    ("place", "change", "kept"),
    [(0, {"end": 8}, True), (1, {"start": 10}, False), (1, {"concept": "MESH:D010534|MESH:D010051"}, False)],
)
def test_parts_stay_until_their_own_span_is_changed(project, leading, first, place, change, kept):
    leading.upload(CORPUS, "suggestions")
    [assignment] = give(list(Batch.objects.of(project)), first)
    [sheet] = opened(assignment)
    span = sheet.annotations.spans[place]
    save(sheet, "edit", Edit(span, structs.replace(span, **change)))
    save(Worksheet.objects.get(id=sheet.id), "submit")
    written = pubtator(leading, "annotations")
    assert "peritoneal cancer\tIllness" in written
    assert (PARTS in written) == kept


def test_new_labels_whose_spans_have_ids_ask_for_them_from_their_vocabulary(project, leading):
    stray = {"text": "a b", "spans": [{"start": n, "end": n + 1, "label": "Dose", "concept": "X" * n} for n in (0, 2)]}
    upload = leading.upload(CORPUS | {"doses.jsonl": json.dumps(stray)}, "gold")
    project.refresh_from_db()
    labels = map(project.scheme.find, ("Illness", "Chemical", "Species", "Dose"))
    assert [(label.concept_ids, label.vocabularies) for label in labels] == [
        ("optional", ("mesh-diseases",)),
        ("optional", ("mesh-chemicals",)),
        ("optional", ()),
        ("", ()),
    ]
    assert "concept ids from mesh-diseases" in json.dumps(upload)
    assert "Concept ids respelled" in json.dumps(upload)


def test_a_pubtator_file_agrees_with_the_same_work_in_json_lines(tmp_path):
    (tmp_path / "ana.txt").write_text(BC5CDR)
    native = run("convert", tmp_path / "ana.txt", "--to", "jsonl").stdout
    (tmp_path / "luis.jsonl").write_text(native.replace("MESH:", "mesh:").replace('"NIL"', '"-1"'))
    for layer in ("concepts", "relations"):
        found = run("agree", tmp_path / "ana.txt", tmp_path / "luis.jsonl", "--layer", layer, "--json")
        assert json.loads(found.stdout)["micro_f"] == 1


def test_a_project_s_brat_export_names_its_concepts(project, leading):
    leading.upload(CORPUS, "gold")
    written = leading.client.get(f"{API}/export/", {"layer": "gold", "to": "brat"}).getvalue()
    assert b"Reference T2 MESH:D010051\tOvarian Neoplasms\n" in ZipFile(BytesIO(written)).read("1.ann")


GENES = {"genes.txt": "1|t|TP53 is lost.\n1|a|Often.\n1\t0\t4\tTP53\tGene\t7157\n\n"}
TWO_IDS = "but its vocabulary gives HGNC ids"


@pytest.mark.parametrize("layer", ["suggestions", "gold"])
def test_a_tie_tells_of_ids_of_another_kind_than_its_vocabulary_s(project, leading, lead, pages_as, layer):
    leading.upload(GENES | CORPUS, layer)
    project.refresh_from_db()
    gene, illness = (project.scheme.find(name).id for name in ("Gene", "Illness"))

    def warnings(label, *vocabularies):
        return leading.client.patch(f"{API}/labels/{label}/", {"vocabularies": vocabularies}).json()["warnings"]

    assert TWO_IDS in warnings(gene, "hgnc-genes")[0]
    assert warnings(gene) == warnings(illness, "hgnc-genes", "mesh-diseases") == []
    pages, url = pages_as(lead), reverse("edit-label", args=["trial", gene])
    form = {"name": "Gene", "vocabularies": "hgnc-genes", "concept_ids": "optional"}
    assert TWO_IDS in pages.post(url, form | {"based_on": pages.get(url).context["form"].based_on}, follow=True).text


def test_an_import_s_preview_tells_of_ids_of_another_kind_than_the_label_s_vocabulary_s(project, leading):
    schemes.add_labels(project, [Label("Gene", vocabularies=("hgnc-genes",))])
    assert TWO_IDS in json.dumps(leading.upload(GENES, "gold", preview=True))
    assert not Batch.objects.of(project).exists()
