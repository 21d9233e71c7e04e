"""What the pages' forms do in a browser."""

from playwright.sync_api import expect

from annotator.models import Project
from tests.support import add_batches


def test_a_field_that_is_out_of_sight_does_not_count(browse, admin):
    page = browse(admin, "/projects/new/")
    page.get_by_label("Run the preset's study again").check()
    page.get_by_label("Labels of my own").check()
    page.get_by_label("Your own labels").fill("Gene")
    page.get_by_role("button", name="Create the project").click()
    expect(page.get_by_text("Give the project a name.")).to_be_visible()  # and no complaint of a missing preset

    page.get_by_label("Language of the texts").select_option("es")
    page.get_by_role("radio").first.check()
    expect(page.get_by_label("Your own labels")).to_be_hidden()
    page.get_by_role("button", name="Create the project").click()
    expect(page.get_by_role("heading", name="Upload documents")).to_be_visible()
    project = Project.objects.get()
    assert (project.language, project.scheme.find("Gene")) == ("en", None)


def test_an_admin_who_is_on_no_team_can_take_work_and_sees_a_folded_error(browse, project, admin):
    add_batches(project, ["gout"])
    page = browse(admin, "/p/trial/batches/")
    page.get_by_role("button", name="Add me").click()
    page.get_by_text("More choices").click()
    page.get_by_label("Control share").fill("90")
    page.get_by_role("button", name="Assign").click()
    expect(page.get_by_role("alert")).to_be_visible()
    page.get_by_label("Control share").fill("0")
    page.get_by_role("button", name="Assign").click()
    expect(page.get_by_role("link", name="Label my share")).to_be_visible()


def test_the_box_above_a_list_shows_what_is_ticked(browse, project, lead):
    add_batches(project, ["gout"])
    add_batches(project, ["flu"])
    page = browse(lead, "/p/trial/batches/")
    above, ticked = page.get_by_label("Tick all batches"), page.locator("[name=batches]:checked")
    expect(above).to_be_checked()
    above.click()
    expect(ticked).to_have_count(0)
    page.locator("[name=batches]").first.check()
    expect(above).to_have_js_property("indeterminate", True)
    above.click()
    expect(ticked).to_have_count(2)
