import zipfile

from playwright.sync_api import expect

from annotator.actions import links
from annotator.models import Batch
from tests.openid_provider import set_up_provider
from tests.support import add_batches, run_jobs


def test_an_invited_person_signs_on_and_makes_a_token(browse, project, settings):
    with set_up_provider(settings):
        page = browse(None, links.invite(project, role="annotator"))
        page.get_by_role("link", name="Continue with Hospital ID").click()
        page.get_by_text("Nuria Gil").click()
    page.get_by_role("link", name="My account").click()
    page.get_by_label("What it is for").fill("statistics")
    page.get_by_role("button", name="Make a token").click()
    headers = {"Authorization": f"Token {page.get_by_label('Copy the token now').input_value()}"}
    assert page.request.get("/api/v1/me/", headers=headers).json()["username"] == "Nuria Gil"
    page.get_by_role("button", name="Revoke").click()
    expect(page.get_by_text("The token no longer works.")).to_be_visible()
    assert page.request.get("/api/v1/me/", headers=headers).status == 401


def test_an_admin_deletes_undoes_checks_and_backs_up(browse, project, admin):
    add_batches(project, ["gout", "flu"], batch_size=1)
    page = browse(admin, "/p/trial/settings/delete/")
    page.get_by_label("Their numbers").fill("2")
    page.get_by_role("button", name="Delete batches…").click()
    page.get_by_role("button", name="Delete", exact=True).click()
    page.get_by_role("button", name="Restore").click()
    expect(page.get_by_text("Batch 2 is back")).to_be_visible()
    assert Batch.objects.of(project).count() == 2
    page.goto("/admin/data/")
    for _ in range(2):
        with page.expect_download() as download:
            page.get_by_role("button", name="Download a backup").click()
        assert zipfile.is_zipfile(download.value.path())
    page.get_by_role("button", name="Check now").click()
    expect(page.get_by_text("Checking…")).to_be_visible()
    run_jobs()
    expect(page.get_by_text("annotations agreed with their log")).to_be_visible(timeout=20_000)
    page.get_by_role("link", name="History").click()
    expect(page.get_by_text("restored batch 2")).to_be_visible()


def test_the_api_s_docs_work_under_the_policy_and_ask_nothing_outside(browse, admin, live_server):
    page, asked = browse(admin), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto("/api/docs/")
    page.get_by_placeholder("Filter by tag").fill("verify")
    route = page.locator(".opblock-post", has=page.locator('[data-path="/api/v1/verify/"]'))
    route.locator(".opblock-summary-control").click()
    route.get_by_role("button", name="Try it out").click()
    route.get_by_role("button", name="Execute").click()
    expect(route.locator(".live-responses-table")).to_contain_text("queued", timeout=20_000)
    assert [url for url in asked if not url.startswith((live_server.url, "data:"))] == []
