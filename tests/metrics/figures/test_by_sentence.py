"""Texts that people labelled whole, compared sentence by sentence."""

import random
import re

import pytest

import forelabel
from annotator.actions.people import create_user
from annotator.actions.projects import create_project
from annotator.errors import InputError
from annotator.models import Gold, Project
from annotator.text import Category, Document, Label, Span
from annotator.text.sentences import sentences_to_compare, split_documents
from metrics import thresholds
from metrics.figures import report
from metrics.figures.opening import open_study
from metrics.figures.table import explained
from metrics.measures.counting import Work, WorkedDocument, count
from metrics.measures.intervals import FEW_TEXTS
from tests.commands import figures
from tests.curation.cast import built
from tests.support import add_batches, run_jobs

SPC = """1. NOMBRE DEL MEDICAMENTO

Gotalín {n} mg comprimidos.

4.1 Indicaciones terapéuticas

Tratamiento de la gota aguda. Dolor leve con aspirina y gota. Siga las instrucciones.

4.3 Contraindicaciones

Asma, úlcera o gota crónica. No tome aspirina con dolor. Conserve el envase.
"""
WORDS = {"Disease": "(?i)gota( aguda| crónica)?\\b|dolor|asma|úlcera", "Drug": "aspirina|Gotalín"}
OF_AGREEMENT = ("reliability", "knowtator", "agreement-by-label", "agreement-by-annotator", "label-confusion")


def marked(text, words, label="Disease"):
    return Span(start := text.index(words), start + len(words), label)


def team_s_work(texts=4):
    """Three people's copies of each text, with slips. In the first, one of them marks across a cut."""
    chance, copies = random.Random(1), []
    for n in range(texts):
        text = SPC.format(n=n + 1)
        for name in ("ana", "bea", "cai"):
            spans = [
                Span(found.start(), found.end() - (chance.random() < 0.2), label if chance.random() < 0.9 else "Drug")
                for label, pattern in WORDS.items()
                for found in re.finditer(pattern, text)
                if chance.random() < 0.8
            ]
            spans += [marked(text, "dolor. Conserve", "Drug")] if (n, name) == (0, "bea") else []
            copies.append(Document(f"spc{n}", text, tuple(sorted(spans, key=lambda span: span.start)), annotator=name))
    return copies


def with_heading_marked(copies):
    first, *others = copies
    return [first.replace(spans=(*first.spans, marked(first.text, "Contraindicaciones"))), *others]


def results(project):
    project.refresh_from_db()
    study = open_study(project)
    study.catch_up()
    return report.as_json(study)["figures"]


def values(figure):
    """Rounded, since the last bit of a mean depends on the order of the database's rows."""
    rows = (row["values"].values() for row in figure["rows"])
    return [[round(cell, 12) if isinstance(cell, float) else cell for cell in row] for row in rows]


@pytest.fixture
def nested(db):
    def create(slug, *labels):
        labels = [*(Label(name, overlap="any") for name in WORDS), *labels]
        return create_project(create_user(f"lead of {slug}"), name=slug, labels=labels)

    return create


def test_the_same_work_labelled_whole_and_as_sentences_gives_the_same_figures(nested):
    whole, split = nested("whole"), nested("split")
    add_batches(whole, team_s_work(), spans_as="annotations")
    add_batches(split, team_s_work(), spans_as="annotations", split="sentences")
    before = results(whole)["agreement-by-condition"]
    assert "it needs 10 documents" in before["finding"]
    thresholds.change(whole, by_sentence=True)
    for project in (whole, split):
        built(project, drop_undecided=True)
    ours, theirs = results(whole), results(split)
    for name in (*OF_AGREEMENT, "agreement-by-condition", "agreement-by-pair", "gold-by-text"):
        assert values(ours[name]) == values(theirs[name]) != [], name
    assert ours["agreement-by-condition"]["rows"][0]["values"]["sentences"] == 4 * 7 - 1
    assert values(ours["gold-by-text"])[0][-1] == sum(len(g.annotations.spans) for g in Gold.objects.of(whole))
    thresholds.change(whole, by_sentence=False)
    assert results(whole)["agreement-by-condition"] == before


def test_a_span_on_a_heading_is_left_out_and_counted_and_categories_stay_by_document(nested):
    project = nested("whole", Label("Checked", kind="category"))
    copies = with_heading_marked(team_s_work())
    add_batches(project, [copies[0].replace(categories=(Category("Checked"),)), *copies[1:]], spans_as="annotations")
    thresholds.change(project, by_sentence=True)
    found = results(project)["agreement-by-condition"]
    assert found["finding"].endswith("This leaves out 1 span on headings, page headers and footers.")
    assert found["rows"][0]["values"]["lenient_f"]["value"] == pytest.approx(forelabel.agree(team_s_work())["micro_f"])
    layers = report.as_json(open_study(Project.objects.get(id=project.id)))["layers"]
    assert layers["categories"]["agreement-by-condition"]["rows"][0]["values"]["documents"] == 4


def test_a_data_sheet_says_if_its_agreement_is_by_sentence_and_keeps_saying_so(project, lead, api_as):
    add_batches(project, with_heading_marked(team_s_work()), spans_as="annotations")
    built(project, drop_undecided=True)
    api, route, releases = api_as(lead), "/api/v1/projects/trial/gold/releases", []
    for by_sentence in (True, False):
        thresholds.change(project, by_sentence=by_sentence)
        releases.append(api.post(f"{route}/", {"name": str(by_sentence)}).json()["id"])
        assert run_jobs() == []
    cut, whole = (api.get(f"{route}/{release}/data-sheet/").content.decode() for release in releases)
    assert "| Pairs | Documents | Sentences | Lenient F |" in cut
    assert f"| all pairs | 4 | {4 * 7 - 1} |" in cut
    assert "headers and footers were left out. The annotators had 1 span there" in cut
    assert "sentence" not in whole.replace(explained(FEW_TEXTS), "").lower()


def test_a_few_long_texts_lead_to_the_setting_and_then_get_a_verdict(project, table):
    add_batches(project, team_s_work(texts=6), spans_as="annotations")
    assert table("agreement-by-condition").onward.url == "/p/trial/agreement/thresholds/"
    assert "Compare sentence by sentence" in [row.action.text for row in table("advice").rows]
    thresholds.change(project, by_sentence=True)
    assert (found := table("agreement-by-condition")).onward is None
    assert not found.finding.startswith("No verdict")


def test_agree_by_sentence_is_agree_on_the_split_files(tmp_path):
    forelabel.write(with_heading_marked(team_s_work()), path := tmp_path / "team.jsonl")
    ours = figures("agree", path, "--by-sentence")
    split = (one for _, sentences in split_documents(team_s_work()) for one in sentences)
    theirs = forelabel.agree([one.replace(id=f"{one.source} {one.offset:04}") for one in split])  # so drawn alike
    assert (ours["documents"], ours["sentences"], ours["spans_left_out"]) == (4, theirs["documents"], 1)
    for key in ("micro_f", "macro_f", "document_mean_f", "interval", "annotations", "z", "knowtator"):
        assert ours[key] == theirs[key], key
    with pytest.raises(InputError, match="relations are compared on whole documents"):
        forelabel.agree(path, layer="relations", by_sentence=True)


def test_a_slip_across_a_cut_joins_sentences_only_until_it_is_mended():
    text = "Gout hurts. Rest helps."
    right, slip = marked(text, "Gout"), marked(text, "Gout hurts. Rest")
    document = WorkedDocument(1, text, [Work(1, (slip,)), Work(2, (right,))])
    document.cut_into_sentences(())
    assert document.sentences == [(0, 23)]
    document.works.append(Work(1, (right,), round=2))
    document.cut_into_sentences(())
    assert document.sentences == [(0, 11), (12, 23)]
    assert count([document])["pairs"].where(round=1, sentence=1).total("partial") == 1


def test_page_headers_and_footers_are_in_no_sentence():
    pages = SPC.format(n=5).split("4.3 ")
    text = f"Ficha de Gotalín\n\n{pages[0]}1 de 2\n\fFicha de Gotalín\n\n4.3 {pages[1]}\n2 de 2\n"
    spans = [marked(text, "Gotalín\n"), marked(text, " Contraindicaciones\n"), marked(text, "terapéuticas\n\nTrat")]
    assert [text[start:end] for start, end in sentences_to_compare(text, (), spans)] == [
        "Gotalín 5 mg comprimidos.",
        "terapéuticas\n\nTratamiento de la gota aguda.",
        *("Dolor leve con aspirina y gota.", "Siga las instrucciones.", "Asma, úlcera o gota crónica."),
        *("No tome aspirina con dolor.", "Conserve el envase."),
    ]


def test_only_an_spc_loses_its_headings():
    text = "1. INTRODUCTION\n\nGout hurts.\n\n2. METHODS\n\nWe asked. 3 of 9"
    found = [text[start:end] for start, end in sentences_to_compare(text, (), [])]
    assert found == ["1. INTRODUCTION", "Gout hurts.", "2. METHODS", "We asked.", "3 of 9"]
