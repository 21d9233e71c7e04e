"""Pre-annotation through the real actions and jobs."""

import subprocess
import sys
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given
from hypothesis import strategies as st

from annotator import jobs
from annotator.actions import projects, schemes
from annotator.actions.importing import ImportOptions, import_documents
from annotator.jobs import running
from annotator.models import Job, JobState, StoredDocument
from annotator.text import Document, Span
from preannotate import project_pipeline
from preannotate.actions import removing, rules, sources, suggesting, terms, trials, types, uploads
from preannotate.actions.refreshing import PLAN_REFRESH
from preannotate.command_pipeline import assemble
from preannotate.learning import preparing
from preannotate.project_dictionaries import Terms
from preannotate.queries.sources import rules_as_file, terms_as_file
from preannotate.sources.rules import Rule
from tests.preannotate.actions.cast import suggested
from tests.preannotate.cast import labelled
from tests.preannotate.sources.cast import TEXT, analysis, as_json
from tests.sizes import examples
from tests.support import add_batches, give, opened, run_jobs


def upload(project, content, name="terms.csv", **options):
    return uploads.receive(project, files=[SimpleUploadedFile(name, content.encode())], **options)


def one_a_batch(project, texts):
    documents = [Document(f"{number} of {len(texts)}", text) for number, text in enumerate(texts)]
    import_documents(project, documents, ImportOptions(batch_size=1), "test")


def test_a_preset_project_is_useful_at_once(db):
    project = projects.create_project(None, name="Queries", preset="pubmed-queries")
    add_batches(project, ["Okafor TN AND cancer"])
    assert suggested(project) == [[("Okafor TN", "Author Name"), ("cancer", "Disorders")]]
    assert StoredDocument.objects.get().pipeline_version.startswith(project_pipeline.pipeline_for(project).version)


def test_a_project_as_published_has_only_the_papers_rules(db):
    project = projects.create_project(None, name="Queries", preset="pubmed-queries", as_published=True)
    add_batches(project, ["okafor tn 2004 cancer", "Diaz C[au] AND vitamin D"])
    assert suggested(project) == [
        [("cancer", "Disorders")],
        [("Diaz C", "Author Name"), ("vitamin D", "Chemicals and Drugs"), ("D", "Abbreviations")],
    ]


def test_a_large_batch_is_cut_into_small_jobs_that_share_one_matcher(project, monkeypatch):
    upload(project, "gout,Disease")
    run_jobs()
    built, build = [], project_pipeline.TermIndex
    monkeypatch.setattr(project_pipeline, "TermIndex", lambda entries: built.append(entries) or build(entries))
    add_batches(project, [f"gout {number}" for number in range(600)], batch_size=600)
    assert Job.objects.filter(kind="suggest").count() == 3
    assert suggested(project) == [[("gout", "Disease")]] * 600
    rules.save_rule(project, rule=Rule("number", "Drug", r"\d+"))
    assert len(suggested(project)[599]) == 2
    assert len(built) <= 1


def test_small_batches_share_a_run(project, monkeypatch):
    terms.add_term(project, None, term="gout", label="Disease")
    monkeypatch.setattr(suggesting, "MOST_TOGETHER", 4)
    one_a_batch(project, ["gout"] * 6)
    first, cancelled, *_ = waiting = Job.objects.filter(kind="suggest").order_by("id")
    jobs.cancel(waiting.filter(id=cancelled.id))
    assert jobs.run_job(first.id)
    assert [job.state for job in waiting.all()] == ["done", "cancelled", "done", "done", "done", "queued"]
    assert [bool(one.suggestions) for one in StoredDocument.objects.order_by("id")] == [1, 0, 1, 1, 1, 0]


def test_a_batch_that_fails_or_is_cancelled_takes_no_other_with_it(project, monkeypatch):
    def troubled(pipeline, stored):
        if stored[0].text == "cancelled":
            jobs.cancel(project.jobs.filter(batch=stored[0].batch_id))
        return [() for one in stored if 1 / (one.text != "broken")]

    terms.add_term(project, None, term="gout", label="Disease")
    monkeypatch.setattr(preparing, "static_suggestions", troubled)
    monkeypatch.setattr(running, "PROGRESS_EVERY_SECONDS", 0)
    monkeypatch.setattr(running, "RETRY_AFTER", timedelta())
    for texts in (["cancelled", "gout"], ["gout", "broken", "gout"]):
        one_a_batch(project, texts)
        while running.run_next(project.jobs.filter(kind="suggest")):
            pass
    states = [job.state for job in Job.objects.filter(kind="suggest").order_by("id")]
    assert states == ["cancelled", "done", "done", "failed", "done"]


def test_a_change_reaches_only_documents_that_nobody_has_seen(project, first):
    seen, _ = add_batches(project, ["gout", "gout"], batch_size=1)
    opened(*give([seen], first))
    added = terms.add_term(project, None, term="gout", label="Disease")
    assert suggested(project) == [[], [("gout", "Disease")]]
    muted = terms.mute_term(project, None, term="GOUT")
    assert suggested(project) == [[], []]
    terms.withdraw(muted)
    assert suggested(project) == [[], [("gout", "Disease")]]
    terms.withdraw(added)
    assert suggesting.run_again(project) == 1
    assert suggested(project) == [[], []]


def test_adding_a_term_overrides_its_mute_and_the_stop_list(project):
    add_batches(project, ["gout will"])
    terms.mute_term(project, None, term="gout")
    for term in ("gout", "Gout", "will"):
        terms.add_term(project, None, term=term, label="1")
    assert project.added_terms.count() == 2
    assert suggested(project) == [[("gout", "Disease"), ("will", "Disease")]]


def test_imported_suggestions_outlast_every_rerun(project):
    add_batches(project, [Document("a", "lung cancer and flu", (Span(5, 11, "Drug"),))])
    for term in ("lung cancer", "flu"):
        terms.add_term(project, None, term=term, label="Disease")
    terms.mute_term(project, None, term="cancer")
    assert suggested(project) == [[("cancer", "Drug"), ("flu", "Disease")]]
    assert StoredDocument.objects.get().suggestions.spans[0].source == "imported"


def test_sources_follow_a_label_that_is_renamed_or_merged(project):
    upload(project, "gout,Disease")
    rules.save_rule(project, rule=Rule("rule", "Disease", "flu"))
    terms.add_term(project, None, term="cold", label="Disease")
    terms.mute_term(project, None, term="gout", label="Abbreviation")
    add_batches(project, ["gout flu cold"])
    schemes.change_label(project, "1", name="Illness")
    assert [label for _, label in suggested(project)[0]] == ["Illness"] * 3
    schemes.merge_label(project, "1", into="2")
    assert [label for _, label in suggested(project)[0]] == ["Drug"] * 3


def test_priority_and_switches(project):
    upload(project, "lung cancer,Disease", "long.csv")
    upload(project, "lung,Drug", "short.csv")
    add_batches(project, ["lung cancer"])
    assert suggested(project) == [[("lung cancer", "Disease")]]
    short = sources.change_source(project.sources.get(name="short"), priority=60)
    assert suggested(project) == [[("lung", "Drug")]]
    sources.change_source(short, enabled=False)
    assert suggested(project) == [[("lung cancer", "Disease")]]
    removing.delete_source(long := project.sources.get(name="long"))
    removing.erase_source(long)
    assert (suggested(project), project.files.count()) == ([[]], 1)


def test_a_bad_upload_names_its_line_and_leaves_the_old_dictionary(project):
    upload(project, "gout,Disease")
    add_batches(project, ["gout flu"])
    job = upload(project, "term,label\nflu,Disease\ncold,Illness", replaces=project.sources.get())
    [failed] = run_jobs()
    assert "terms.csv, line 3: “Illness” is not a label" in failed.error
    uploads.discard(job)
    assert suggested(project) == [[("gout", "Disease")]]
    upload(project, "flu,Disease", replaces=project.sources.get())
    assert (suggested(project), project.sources.count(), project.files.count()) == ([[("flu", "Disease")]], 1, 2)


def test_a_newer_mesh_takes_the_place_of_the_shipped_one(db):
    project = projects.create_project(None, name="Queries", preset="pubmed-queries")
    add_batches(project, ["gout zzyzx fever"])
    newer = "term,id,tree numbers\nzzyzx fever,MESH:D9,C01.920"
    upload(project, newer, "mesh2027.csv", replaces=project.sources.get(key="mesh.jsonl.gz"))
    assert suggested(project) == [[("zzyzx fever", "Disorders")]]


def test_metamap_output_gets_its_labels_from_the_type_table(project):
    upload(project, as_json(analysis("1")), "out.json")
    add_batches(project, [TEXT])
    assert suggested(project) == [[]]
    types.set_row(project, part="types", key="T191", label="Disease")
    assert suggested(project) == [[("lung cancer", "Disease")]]
    types.set_row(project, part="concepts", key="UMLS:C1", label="")
    assert suggested(project) == [[]]


def test_a_runaway_rule_is_stopped_and_the_batch_is_done_without_it(project, monkeypatch):
    monkeypatch.setattr("preannotate.sources.patterns.time_limit", lambda text: 0.05)
    slow = rules.save_rule(project, rule=Rule("slow", "Drug", "(a|aa)+b"))
    terms.add_term(project, None, term="gout", label="Disease")
    add_batches(project, ["gout " + "a" * 80 + "cb"])
    assert suggested(project) == [[("gout", "Disease")]]
    slow.refresh_from_db()
    assert "took too long" in slow.error
    rules.save_rule(project, slow, rule=Rule("slow", "Drug", "a+cb"))
    assert (len(suggested(project)[0]), project.sources.exclude(error="").count()) == (2, 0)


def test_with_no_sources_imported_spans_are_ready_at_once_and_a_later_source_adds_to_them(project):
    import_documents(project, [Document("d", "gout and pox", (Span(0, 4, "Disease"),))], ImportOptions(), "test")
    assert not Job.objects.exists()
    assert [span.source for span in StoredDocument.objects.get().suggestions.spans] == ["imported"]
    terms.add_term(project, None, term="pox", label="Disease")
    assert suggested(project) == [[("gout", "Disease"), ("pox", "Disease")]]


def test_a_change_during_a_job_is_not_lost(project, monkeypatch):
    terms.add_term(project, None, term="pox", label="Disease")  # or the import would need no job
    store, changes = suggesting.store_suggestions, ["gout"]

    def overtaken(*arguments):
        while changes:
            terms.add_term(project, None, term=changes.pop(), label="Disease")
            Job.objects.filter(kind=PLAN_REFRESH).delete()
        store(*arguments)

    monkeypatch.setattr(suggesting, "store_suggestions", overtaken)
    add_batches(project, ["gout"])
    assert suggested(project) == [[("gout", "Disease")]]


@examples(5)
@given(st.permutations(range(4)))
def test_jobs_may_run_twice_and_in_any_order(db, order):
    project = projects.create_project(None, name="Again", preset="spc-es")
    upload(project, "zzyzx,Drug")
    import_documents(project, [Document("a", "zzyzx"), Document("b", "asma")], ImportOptions(batch_size=1), "test")
    waiting = list(project.jobs.filter(kind__in=("suggest", uploads.READ)))
    for place in order:
        job = waiting[place % len(waiting)]
        Job.objects.filter(id=job.id).update(state=JobState.QUEUED, due_at=job.created_at)
        assert jobs.run_job(job.id)
    assert suggested(project) == [[("zzyzx", "Drug")], [("asma", "Disease")]]
    assert project.sources.filter(kind="uploaded").count() == project.files.count() == 1


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("GOUT", ["gout", "gouty toe", "gouty arthritis", "chronic gout"]),
        ("podagras", ["podagra"]),
        ("mesh:d2", ["gouty toe"]),
        ("out", []),
        ("|", []),
        ("", ["chronic gout", "gouty arthritis", "gouty toe", "gout"]),
    ],
)
def test_search_puts_the_closest_names_first(project, query, found):
    rows = "chronic gout,,\ngouty arthritis,,\ngouty toe,MESH:D2,\ngout,MESH:D1,podagra"
    upload(project, f"term,id,synonyms\n{rows}", label="Disease")
    run_jobs()
    assert [term.term for term in Terms(project, query)[:10]] == found


def test_the_web_process_loads_neither_spacy_nor_numpy_for_a_token_rule():
    script = (
        "import sys, django; django.setup(); import preannotate.urls; from annotator.text import Label, Scheme;"
        "from preannotate.sources.rules import Rule, RuleSource;"
        "RuleSource(Rule('r', 'A', tokens=({'LOWER': 'a'},)), Scheme((Label('A'),)));"
        "assert not {'spacy', 'numpy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_rules_and_added_terms_download_as_files_that_suggest_reads(db, tmp_path):
    project = projects.create_project(None, name="Queries", preset="pubmed-queries")
    terms.add_term(project, None, term="-zzz, long", label="Devices", concept="X:1")
    rules.save_rule(project, rule=Rule("Codes", "Tissue", r"{{code}}-\d+", lists={"code": ("qq",)}))
    (tmp_path / "terms.csv").write_bytes(terms_as_file(project))
    (tmp_path / "rules.toml").write_text(rules_as_file(project), encoding="utf-8")
    pipeline, _ = assemble("", [("", tmp_path / "terms.csv")], [tmp_path / "rules.toml"])
    assert labelled(pipeline, "-zzz, long and qq-12") == [("-zzz, long", "Devices"), ("qq-12", "Tissue")]


def test_a_saved_rule_that_builds_on_others_still_shows_its_matches(db):
    project = projects.create_project(None, name="Queries", preset="pubmed-queries")
    add_batches(project, ["severe gout"])
    assert suggested(project) == [[("severe gout", "Disorders")]]
    rule = project.sources.get(name="Kinds of a disorder").rule
    assert trials.try_rule(project, rule=rule).phrases == [("severe gout", 1)]
