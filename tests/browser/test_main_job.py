"""From an empty installation to a batch's figures and an export, with real queries and nothing but the pages."""

import json
import re
from collections import Counter
from pathlib import Path

from playwright.sync_api import expect

from annotator.actions import links
from annotator.models import Assignment, Batch, Link
from metrics import log
from metrics.models import Event
from tests.browser.desk import Desk
from tests.support import PASSWORD

SLOW = {"timeout": 60_000}


def sign_up(browse, link, name):
    page = browse(None, link)
    page.get_by_label("Your name").fill(name)
    page.get_by_label("Choose a password").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_text(f"Welcome, {name}.")).to_be_visible()
    return page


def click(page, name, role="link"):
    page.get_by_role(role, name=name, exact=True).first.click()


def label_a_batch(page, name, corrections):
    """Presses Enter on each of the 200 queries, after these keys on the first ones."""
    page.reload()
    click(page, "Start")
    desk = Desk(page, Assignment.objects.get(user__username=name, batch__number=1))
    for position in range(200):
        expect(page.locator(".active .number")).to_contain_text(str(position + 1))
        desk.press(f"{corrections[position] if position < len(corrections) else ''} Enter")
    assert desk.saved(200).state == "finished"
    click(page, "Next batch")
    expect(page.get_by_role("heading", name="Queries / Batch 2")).to_be_visible()


def test_real_queries_go_through_all_five_steps_with_two_annotators(browse, worker, shared_data):
    admin = sign_up(browse, links.make_link(Link.Kind.FIRST_ADMIN), "admin")
    admin.get_by_label("Name", exact=True).fill("Queries")
    click(admin, "Create the project", "button")

    click(admin, "Team")
    admin.get_by_label("For how many people").fill("2")
    click(admin, "Make a link", "button")
    invitation = admin.locator("#shown-once").input_value()
    first, second = (sign_up(browse, invitation, name) for name in ("first", "second"))
    expect(first.get_by_text("No work yet")).to_be_visible()

    click(admin, "Batches")
    click(admin, "Upload documents")
    admin.get_by_label("Files").set_input_files(shared_data / "queries" / "pubmed-500.txt")
    expect(admin.get_by_role("heading", name="500 documents, in 3 batches")).to_be_visible(**SLOW)
    click(admin, "Import", "button")
    expect(admin.get_by_text("Imported 500 documents in 3 batches.")).to_be_visible(**SLOW)
    expect(admin.get_by_text("ready", exact=True)).to_have_count(3, **SLOW)
    admin.get_by_label("Each document is labelled by").select_option("all of them")
    click(admin, "Assign", "button")
    expect(admin.get_by_text("2 people can start")).to_be_visible()

    label_a_batch(first, "first", ["Control+a t"] * 3 + ["Home 1 Shift+ArrowRight", "Home 1 2", "Home 1 Backspace"])
    label_a_batch(second, "second", [])

    admin.reload()
    expect(admin.get_by_role("row", name="Batch 1")).to_contain_text("400 / 400")
    click(admin, "Figures")
    expect(admin.locator("#agreement-by-pair")).to_contain_text("second", **SLOW)
    for section in ("progress", "actions", "time", "savings"):
        expect(admin.locator(f"#{section}")).to_contain_text(re.compile(r"\d"))

    click(admin, "Batches")
    click(admin, "Export")
    click(admin, "Make the file", "button")
    with admin.expect_download() as download:
        click(admin, "Download")
    exported = [json.loads(line) for line in Path(download.value.path()).read_text().splitlines()]
    assert Counter(document["annotator"] for document in exported) == {"first": 200, "second": 200}
    assert [(span["label"], span["text"]) for span in exported[0]["spans"]] == [("MEDLINE Title", exported[0]["text"])]
    assert set(Event.objects.values_list("kind", flat=True)) >= {"add", "remove", "relabel", "resize", "submit"}
    assert list(log.differences(Batch.objects.get(number=1))) == []
