"""Each step of the pages leads to the next one."""

from django.test import Client

from annotator.actions import links
from annotator.actions.guidelines import write_guidelines
from annotator.models import Gold, Link
from annotator.queries.guidelines import news
from annotator.text import Annotations, Document, Span
from tests.support import PASSWORD, add_batches, finish, give, opened


def test_the_first_admin_is_led_from_the_sign_in_page_to_the_upload(db):
    browser = Client()
    assert "There is no account yet" in browser.get("/sign-in/").text
    link = links.make_link(Link.Kind.FIRST_ADMIN)
    assert browser.post(link, {"username": "admin", "password": PASSWORD}).url == "/projects/new/"
    assert "There is no account yet" not in Client().get("/sign-in/").text
    created = browser.post("/projects/new/", {"name": "Notes", "labels": "Disease"}, follow=True)
    assert created.request["PATH_INFO"] == "/p/notes/upload/"


def test_an_invitation_has_the_public_address_or_says_that_it_opens_only_here(pages_as, lead, settings):
    def invite():
        return pages_as(lead).post("/p/trial/team/", {"form": "invite"}, HTTP_HOST="localhost", follow=True).text

    assert "on this computer only" in invite()
    settings.PUBLIC_URL = "https://labels.example.org"
    assert 'value="https://labels.example.org/link/' in (page := invite())
    assert "on this computer only" not in page


def test_a_batch_leads_to_the_person_s_own_next_unfinished_one(pages_as, project, first, second):
    batches = [batch for text in ("gout", "flu", "acne", "mumps") for batch in add_batches(project, [text])]
    give([batches[2]], second)
    now, finished, last = (give([batches[index]], first)[0] for index in (0, 1, 3))
    finish(opened(finished)[0], [])

    def next_after(assignment):
        return pages_as(first).get(f"/p/trial/work/{assignment.id}/").context["start"]["overview"]["nextBatch"] or None

    assert next_after(now) == f"/p/trial/work/{last.id}/"
    assert next_after(last) is None


def test_guidelines_are_new_only_once_there_is_something_to_read(project, first):
    assert news(project, first) == ""
    write_guidelines(project, None, text="Mark every illness.")
    assert news(project, first) == "unread"


def test_each_newcomer_gets_the_whole_training_batch(project, lead, first, second, person, api_as):
    add_batches(project, [Document("1", "gout", (Span(0, 4, "Disease"),))], spans_as="gold")
    third = person("third", project)
    for people in (["first"], ["second", "third"]):
        api_as(lead).post(
            "/api/v1/projects/trial/assignments/", {"batches": [1], "people": people, "purpose": "training"}
        )
    assert [one.worksheets.count() for one in (first, second, third)] == [1, 1, 1]


def test_the_error_of_a_hidden_field_is_shown(project, admin, pages_as):
    assert "There is already a project at" in pages_as(admin).post("/projects/new/", {"slug": "trial"}).text


def test_training_shows_among_the_batches_and_leaves_gold_as_the_first_export(pages_as, project, lead, first):
    [batch] = add_batches(project, ["gout"])
    Gold.objects.create(document=batch.documents.get(), annotations=Annotations(), origin="imported")
    finish(opened(*give([batch], first, purpose="training"))[0], [])
    assert 'first<br><small class="muted">training' in pages_as(lead).get("/p/trial/batches/").text
    assert 'value="gold" checked' in pages_as(lead).get("/p/trial/export/").text
