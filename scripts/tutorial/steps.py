"""The tutorial's steps, in its order. The demo's model-written labels stand in for the reader's judgement."""

import re
import secrets
from pathlib import Path

from playwright.sync_api import expect

import forelabel
from forelabel import Document
from scripts.tutorial.reader import TUTORIAL, Reader

KEYS = {"Drug": "1", "Dose": "2", "Condition": "3"}
BATCH = 8
NOTES = list(forelabel.read(Path(forelabel.__file__).parent / "demo/medication.jsonl"))


expect.set_options(timeout=60_000)


def sign_up(reader: Reader, link: str, name: str) -> None:
    reader.page.goto(link)
    reader.field("Your name").fill(name)
    reader.field("Choose a password").fill(secrets.token_urlsafe())
    reader.page.keyboard.press("Enter")
    expect(reader.page.get_by_text(f"Welcome, {name}.")).to_be_visible()


def create_project(lead: Reader) -> None:
    lead.field("Name", exact=True).fill("Nursing notes")
    lead.field("Labels of my own").check()
    lead.field("Your own labels").fill("\n".join(KEYS))
    lead.press("Create the project")


def upload(lead: Reader, folder: Path) -> None:
    lead.field("Files").set_input_files(lead.download("download some sample notes", folder))
    lead.field("Documents in a batch").fill(str(BATCH))
    lead.picture("tutorial/upload", 520)
    lead.press("Import")
    expect(lead.page.get_by_text("ready", exact=True)).to_have_count(len(NOTES) // BATCH)


def label_first_batch(lead: Reader) -> None:
    _tick(lead, "Batch 1", "Lead")
    lead.press("Assign", "Label my share")
    for number, note in enumerate(NOTES[:BATCH], 1):
        _arrive_at(lead, number)
        _correct(lead, note)
        if number == 1:
            lead.picture("tutorial/labelling", 400)
        _finish(lead)


def invite(lead: Reader, colleague: Reader) -> None:
    lead.press("Back to your work", "Open the project", "Team", "Make a link")
    sign_up(colleague, lead.page.locator("#shown-once").input_value(), "Colleague")
    lead.press("Batches")
    _tick(lead, "Batch 2", "Lead", "Colleague")
    lead.field("Each document is labelled by").select_option(label=lead.named("all of them"))
    lead.press("Assign")


def label_second_batch(lead: Reader, colleague: Reader) -> None:
    lead.press("Label my share")
    suggested = 0
    for number, note in enumerate(NOTES[BATCH : 2 * BATCH], 1):
        shown = _arrive_at(lead, number)
        if shown and not suggested:
            lead.picture("tutorial/suggestions", 560)
        suggested += len(shown & _wanted(note))
        _correct(lead, note)
        _finish(lead)
    if suggested < sum(len(_wanted(note)) for note in NOTES[BATCH : 2 * BATCH]) / 2:
        raise AssertionError(f"The tutorial promises most of the second batch's spans, and {suggested} were suggested.")
    colleague.page.reload()
    colleague.press("Start")
    for number in range(1, BATCH + 1):
        _arrive_at(colleague, number)
        _finish(colleague)


def see_agreement(lead: Reader) -> None:
    lead.press("Back to your work", "Open the project", "Agreement")
    expect(lead.page.locator("#agreement-by-label")).to_contain_text("Condition")
    lead.picture("tutorial/agreement", 580)
    lead.press("Browse the disagreements")


def settle_gold(lead: Reader) -> None:
    lead.press("Gold", "Preview", "Build this gold", "Adjudicate the rest", "Hand them out")
    left = int(lead.page.locator(".pace progress").get_attribute("max") or 0)
    for number in range(1, left + 1):
        _arrive_at(lead, number)
        if number == 1:
            lead.picture("tutorial/adjudication", 620)
        shown = "".join(lead.page.locator(".active .words").all_text_contents())
        _correct(lead, next(note for note in NOTES if note.text.split() == shown.split()))
        _finish(lead)


def make_model(lead: Reader, folder: Path) -> None:
    lead.press("Back to the gold", "Suggestions", "Learner", "Make a model")
    lead.field("Try it on a text").fill(re.findall(r"> (Started .*)", TUTORIAL)[0])
    lead.press("Tag")
    for label in KEYS:
        expect(lead.page.locator("#tagged")).to_contain_text(label)
    lead.picture("tutorial/model", of=lead.page.locator("#model"))
    lead.download("Download", folder)


def checked_tagging(path: Path) -> str:
    """Says how the model did on the notes that nobody labelled, and fails if it missed half of their spans."""
    pairs = list(zip(NOTES, forelabel.read(path), strict=True))[2 * BATCH :]
    right = sum(len(_wanted(note) & _wanted(tagged)) for note, tagged in pairs)
    wanted, found = (sum(len(_wanted(note)) for note in side) for side in zip(*pairs, strict=True))
    outcome = (
        f"In {len(pairs)} new notes the model found {right} of {wanted} spans exactly, and {found - right} others."
    )
    if right < wanted / 2:
        raise AssertionError(outcome)
    return outcome


def picture_demo(reader: Reader, annotator_link: str, lead_link: str) -> None:
    """The README's two pictures."""
    reader.page.goto(annotator_link)
    for number in (1, 2):
        _arrive_at(reader, number)
        _finish(reader)
    _arrive_at(reader, 3)
    reader.page.keyboard.press("Shift+Tab")
    reader.page.wait_for_timeout(1000)
    reader.picture("workspace")
    reader.page.set_viewport_size({"width": 1760, "height": 990})  # the same shape, with room for the charts
    reader.page.goto(lead_link, wait_until="networkidle")
    reader.picture("dashboard")


def _tick(lead: Reader, batch: str, *people: str) -> None:
    for box in lead.page.get_by_role("checkbox", name=re.compile(r"^Batch \d")).all():
        box.uncheck()
    lead.field(batch, exact=True).check()
    for name in people:
        lead.page.get_by_role("checkbox", name=name).check()


def _wanted(note: Document) -> set[tuple[int, int, str]]:
    return {(span.start, span.end, KEYS[span.label]) for span in note.spans if span.label in KEYS}


def _drawn(reader: Reader) -> set[tuple[int, int, str]]:
    keys = reader.page.locator(".active .mark.span").evaluate_all("marks => marks.map((mark) => mark.dataset.key)")
    return {(int(start), int(end), label) for start, end, label in (re.split("[,:]", key) for key in keys)}


def _arrive_at(reader: Reader, number: int) -> set[tuple[int, int, str]]:
    """Waits for the batch's document with this number, and gives the spans that it comes with."""
    expect(reader.page.locator(".active .number")).to_contain_text(str(number))
    reader.page.wait_for_timeout(500)  # an Enter that comes sooner counts as a bounce
    return _drawn(reader)


def _correct(reader: Reader, note: Document) -> None:
    mouse = reader.page.mouse
    for start, end, key in sorted(_drawn(reader) - _wanted(note)):
        name = reader.page.locator(f'.active .mark[data-key="{start},{end}:{key}"]').get_by_text(
            re.compile("|".join(KEYS))
        )
        name.first.click(button="right")
    for start, end, key in sorted(_wanted(note) - _drawn(reader)):
        mouse.move(*reader.point_at(note.text, start, 0.2))
        mouse.down()
        mouse.move(*reader.point_at(note.text, end - 1, 0.8), steps=3)
        mouse.up()
        reader.page.keyboard.press(key)
    reader.page.locator(".save-state.saved").wait_for()
    if wrong := _drawn(reader) ^ _wanted(note):
        raise AssertionError(f"The tutorial's gestures left these spans wrong in “{note.text}”: {sorted(wrong)}")


def _finish(reader: Reader) -> None:
    reader.page.keyboard.press("Enter")
    reader.page.locator(".save-state.saved").wait_for()
