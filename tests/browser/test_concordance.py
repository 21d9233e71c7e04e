"""A lead mends a corpus from its search, with nothing but the pages."""

from pathlib import Path

from playwright.sync_api import expect

from annotator.models import Batch
from curation.concordance import results
from tests.browser.desk import serious_faults
from tests.curation.doubts.corpus import ASPIRIN, FRAME, GOUT, consistent, marked
from tests.support import add_batches

RENAL_FAILURE = "[renal failure|Disease|MESH:D051437]"
TOO_LONG = "[severe renal failure|Disease|MESH:D051437]"


def pubtator(documents):
    lines = []
    for pmid, one in enumerate(documents, 1001):
        lines += [f"{pmid}|t|{one.text}", f"{pmid}|a|Nothing else was seen."]
        lines += [f"{pmid}\t{s.start}\t{s.end}\t{s.quote(one.text)}\t{s.label}\t{s.concept}" for s in one.spans]
        if len(one.spans) == 2:
            lines.append(f"{pmid}\tCID\t{one.spans[0].concept}\t{one.spans[1].concept}")
        lines.append("")
    return "\n".join(lines) + "\n"


def press(page, name, role="button"):
    with page.expect_navigation():
        page.get_by_role(role, name=name).first.click()


def choose(page, menu):
    page.locator("summary", has_text=menu).click()


def find(page, words):
    page.get_by_role("searchbox").fill(words)
    press(page, "Find")


def test_a_pubtator_corpus_is_mended_and_comes_out_with_nothing_else_changed(browse, worker, lead, tmp_path):
    def corpus(severe, missed):
        planted = [marked("", FRAME.format(ASPIRIN, severe, number)) for number in (90, 91, 92)]
        return pubtator([*consistent(), *planted, marked("", f"In 2020 we gave {missed} to adults in trial 93.")])

    (file := tmp_path / "corpus.pubtator").write_text(corpus(TOO_LONG, "aspirin"))
    page = browse(lead, "/p/trial/upload/")
    page.get_by_label("Files").set_input_files(file)
    page.locator("[name=spans_as][value=gold]").check()
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("40 documents").first).to_be_visible(timeout=60_000)
    page.wait_for_function("!document.querySelector('[data-live]')")

    page.goto("/p/trial/documents/")
    find(page, "renal failure")
    expect(page.get_by_label("Counts")).to_contain_text("3 Disease, in a longer span")
    choose(page, "Resize")
    press(page, "Preview")
    expect(page.get_by_role("heading", level=1)).to_have_text("3 changes to the gold of 3 documents")
    assert serious_faults(page) == []
    press(page, "Apply")
    expect(page.get_by_label("Counts")).to_contain_text("15 Disease")

    find(page, "heparin")
    press(page, "Remove the span")
    expect(page.get_by_text("12 relations will be removed")).to_be_visible()
    press(page, "Apply")
    expect(page.get_by_label("Counts")).to_contain_text("12 unmarked")
    press(page, "Undo correction")
    expect(page.get_by_label("Counts")).to_contain_text("12 Drug")

    press(page, "Doubts", "link")
    expect(page.locator(".case h2")).to_have_text("Label “aspirin” as Drug.", timeout=90_000)
    page.wait_for_load_state()
    press(page, "Accept")

    page.goto("/p/trial/export/")
    page.locator("[name=layer][value=gold]").check()
    page.locator("[name=to]").select_option("pubtator")
    press(page, "Make the file")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert Path(download.value.path()).read_text() == corpus(f"severe {RENAL_FAILURE}", ASPIRIN)


def test_ticks_outlast_more_lines_and_a_search_becomes_a_term_and_a_batch(browse, project, lead, monkeypatch):
    monkeypatch.setattr(results, "SAMPLE", 5)
    unmarked = [marked(f"u{number}", f"gout of patient {number}") for number in range(62)]
    add_batches(project, [marked("m", f"{GOUT} first"), *unmarked], spans_as="gold")
    page = browse(lead, "/p/trial/documents/?q=gout")
    expect(page.get_by_label("Counts").get_by_role("heading")).to_have_text("63 lines in 63 documents")
    expect(page.get_by_text("Estimated")).to_have_count(0)
    assert serious_faults(page) == []

    ticks = page.locator("[name=tick]")
    ticks.nth(48).click()
    page.get_by_role("link", name="Show more").click()
    ticks.nth(51).click(modifiers=["Shift"])
    choose(page, "Label as")
    press(page, "Disease")
    press(page, "Apply")
    expect(page.get_by_role("status")).to_contain_text("You labelled 4 mentions of “gout” as Disease.")

    press(page, "5 Disease", "link")
    ticks.first.click()
    page.get_by_label("Which lines").select_option("others")
    choose(page, "Give a concept")
    page.get_by_label("Its id").fill("D015210")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    expect(page.get_by_text("gave 4 mentions of “gout” the concept MESH:D015210")).to_be_visible()
    press(page, "Back to the search", "link")

    choose(page, "Add as a term")
    press(page, "Add")
    assert list(project.added_terms.values_list("phrase", "concept")) == [("gout", "MESH:D006073")]

    choose(page, "Make a batch")
    press(page, "Move them")
    expect(page.get_by_text("Moved 5 documents into batch 2.")).to_be_visible()
    assert Batch.objects.get(number=1).size == 58
    press(page, "Put them back")
    expect(page.get_by_text("Put 5 documents back into batch 1.")).to_be_visible()
