from playwright.sync_api import expect

from annotator.actions import links
from annotator.text import Document
from tests.support import PASSWORD, add_batches, give


def test_a_lead_removes_someone_and_hands_their_work_on(browse, project, lead, first, second):
    give(add_batches(project, ["gout", "asthma"]), first)
    page = browse(lead, "/p/trial/team/")
    page.get_by_role("row", name="first").get_by_role("link", name="Remove…").click()
    expect(page.get_by_text("2 documents to label")).to_be_visible()
    page.get_by_label("second").check()
    page.get_by_role("button", name="Remove first").click()
    expect(page.get_by_text("Handed on 2 documents.")).to_be_visible()
    assert second.worksheets.count() == 2
    expect(browse(first, links.invite(project, role="annotator")).get_by_text("You were removed")).to_be_visible()


def test_the_owner_of_imported_work_joins_and_is_given_it(browse, project, lead):
    add_batches(project, [Document("1", "gout", annotator="ana")], spans_as="annotations")
    owner = browse(None, links.invite(project, role="annotator"))
    owner.get_by_label("Your name").fill("ana")
    owner.get_by_label("Choose a password").fill(PASSWORD)
    owner.get_by_role("button", name="Join").click()
    expect(owner.get_by_text("your lead can give it to you")).to_be_visible()
    page = browse(lead, "/p/trial/team/")
    page.get_by_role("link", name="give to a member").click()
    page.get_by_label("Whose work is it?").select_option("ana")
    page.get_by_role("button", name="Give it to them").click()
    expect(page.get_by_text("Gave 1 document to ana.")).to_be_visible()
