from playwright.sync_api import expect

from preannotate.encoding import job
from tests.preannotate.encoder.stand_in import StandIn
from tests.support import add_batches


def test_an_admin_mistypes_a_name_and_then_sees_the_encoder_come_into_use(browse, project, admin, request, monkeypatch):
    StandIn(monkeypatch)
    monkeypatch.setattr(job, "_loaded", {})
    add_batches(project, ["gout", "asthma"])
    request.getfixturevalue("worker")
    page = browse(admin, "/p/trial/suggestions/learner/")
    page.locator("#settings > summary").click()
    card = page.locator("#encoder")
    for link, name, said in (
        ("Choose an encoder", "lab/smal", "The learner goes on without it"),
        ("Change", "lab/small", "It has read 2 documents"),
    ):
        card.get_by_role("link", name=link).click()
        page.get_by_label("Or another").fill(name)
        page.get_by_role("button", name="Save").click()
        expect(card).to_contain_text(said, timeout=20_000)
    expect(card.locator(".badge")).to_have_text("in use")
