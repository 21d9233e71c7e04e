"""What people write stays text, hostile files and bodies are refused, and nothing leaves the server."""

import html
import io
import logging
import os
import pickle
import re
import sqlite3
from collections import Counter
from urllib.parse import urljoin, urlsplit

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError
from django.test import Client
from django.urls import resolve

from annotator.actions import accounts, links, people, projects
from annotator.actions.guidelines import write_guidelines
from annotator.models import Batch, Job, JobState, StoredDocument
from annotator.text import Attribute, Document, Label, Span
from forelabel.logs import DiscreetFormatter
from tests.annotator.formats.helpers import zipped
from tests.offline import offline
from tests.support import add_batches, finish, give, opened, run_jobs, save

API = "/api/v1/projects/trial"
MARKUP = "\"'><zz a=b>"
PAGES_OF_A_KIND = 3


def crawl(client, *starts):
    """Every kind of page, chart and report that links lead to, by its address."""
    waiting, seen, kinds, found = list(starts), set(), Counter(), {}
    while waiting:
        address = waiting.pop()
        match = resolve(urlsplit(address).path)
        kind = (match.route, match.kwargs.get("name"))
        if address in seen or kinds[kind] >= PAGES_OF_A_KIND:
            continue
        seen.add(address)
        kinds[kind] += 1
        response = client.get(address, follow=True)
        assert response.status_code < 500, address
        if re.search("html|xml", response.get("Content-Type", "")):
            found[address] = text = response.getvalue().decode()
            for target in re.findall(r'\b(?:href|src)="([/?][^"#]*)', text):
                if not target.startswith(("/static/", "/api/")):
                    waiting.append(urljoin(address, html.unescape(target)))
    return found


@pytest.fixture
def asked_outside():
    with offline() as attempts:
        yield attempts


def test_markup_stays_text_on_every_page_chart_and_report_and_nothing_outside_is_asked(
    transactional_db, person, pages_as, api_as, asked_outside
):
    def marked(word):
        return f"{word} {MARKUP}"

    def post(user, path, body, **options):
        answer = api_as(user).post(f"{API}/{path}", body, **options)
        assert answer.status_code < 300, answer.content
        assert run_jobs() == []

    admin = person(marked("admin"), admin=True)
    attributes = (Attribute(marked("a"), (marked("value"),)),)
    labels = [Label(marked("one"), definition=marked("it is"), attributes=attributes), Label(marked("two"))]
    project = projects.create_project(admin, name=marked("Trial"), slug="trial", labels=labels)
    team = [person(marked(name), project) for name in ("ana", "luis")]
    for membership in project.memberships.all():
        people.change_member(membership, group=marked(f"group {membership.id % 2}"))
    write_guidelines(project, admin, text=f"# {MARKUP}\n\n<zz a=b>\n\n[link](javascript:zz)")
    accounts.new_token(admin, name=marked("token"))
    post(admin, "added-terms/", {"term": marked("gout"), "label": "1", "concept": marked("C1")})
    assert upload(api_as(admin), "uploads", f"{MARKUP}.txt", marked("flu").encode()) == []
    assert upload(api_as(admin), "dictionary-uploads", f"{MARKUP}.txt", marked("flu").encode()) == []
    whole = len(marked("gout"))
    documents = [Document(marked(f"d{n}"), f"{marked('gout')} {n}", meta={marked("key"): MARKUP}) for n in range(6)]
    assignments = give(add_batches(project, documents), *team, note=marked("note"))
    for label, assignment in enumerate(assignments, 1):
        *sheets, last = opened(assignment)
        for sheet in sheets:
            finish(sheet, [Span(0, whole - (sheet.position % 2) * label, str(label))])
        save(last, "skip", note=marked("why"))
        post(assignment.user, "questions/", {"worksheet": last.id, "start": 0, "end": whole, "text": marked("what")})
    post(admin, "gold/builds/", {})
    Job.objects.create(
        kind="export",
        project=project,
        state=JobState.FAILED,
        error=marked("no"),
        payload={"layer": "gold", "to": "jsonl"},
    )

    invitation = links.invite(project, role="annotator")
    pages = crawl(pages_as(admin), "/", f"/p/trial/documents/?q={MARKUP}", "/p/trial/report.html")
    pages |= {f"{address} (annotator)": text for address, text in crawl(pages_as(team[0]), "/", invitation).items()}
    assert [address for address, text in pages.items() if "<zz" in text or 'href="javascript' in text] == []
    assert sum("&lt;zz" in text for text in pages.values()) > 60
    assert any("&lt;zz" in text for address, text in pages.items() if ".svg" in address)
    outside = re.compile(r'<(?:script|img|link|iframe)\b[^>]*(?:src|href)="(?:https?:)?//')
    assert ([address for address, text in pages.items() if outside.search(text)], asked_outside) == ([], [])


def bioc(entities):
    passage = "<passage><offset>0</offset><text>&a;</text></passage>"
    return (
        f"<!DOCTYPE collection [{entities}]><collection><document><id>1</id>{passage}</document></collection>".encode()
    )


def upload(client, route, name, content):
    """Returns the jobs that failed."""
    sent = {"files": [SimpleUploadedFile(name, content)], **({"label": "1"} if route != "uploads" else {})}
    assert client.post(f"{API}/{route}/", sent, format="multipart").status_code == 202
    return run_jobs()


@pytest.mark.parametrize("route", ["uploads", "dictionary-uploads"])
@pytest.mark.parametrize("name", ["entity.xml", "laughs.xml", "path.zip", "bomb.zip"])
def test_a_hostile_file_fails_with_a_reason_and_touches_nothing(project, lead, api_as, tmp_path, route, name):
    (tmp_path / "private").write_text("private words")
    laughs = "".join(f'<!ENTITY {new} "{f"&{old};" * 20}">' for new, old in zip("gfedcba", "hgfedcb", strict=True))
    content = {
        "entity.xml": lambda: bioc(f'<!ENTITY a SYSTEM "{(tmp_path / "private").as_uri()}">'),
        "laughs.xml": lambda: bioc(f'<!ENTITY h "ha">{laughs}'),
        "path.zip": lambda: zipped({f"{'../' * 20}{tmp_path}/escaped.txt": "gout"}),
        "bomb.zip": lambda: zipped({"a.txt": b"a" * (200 << 20)}),
    }[name]()
    [failed] = upload(api_as(lead), route, name, content)
    assert (failed.state, failed.attempts) == (JobState.FAILED, 1)
    assert name in failed.error
    assert "private words" not in failed.error
    assert not (tmp_path / "escaped.txt").exists()
    assert not StoredDocument.objects.exists()


@pytest.mark.parametrize("route", ["uploads", "dictionary-uploads"])
@pytest.mark.parametrize("name", ["model.pkl", "corpus.spacy", "terms.npy", "terms"])
def test_nothing_uploaded_is_unpickled(project, lead, api_as, tmp_path, route, name):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "sprung"),)

    upload(api_as(lead), route, name, pickle.dumps(Trap()))
    assert not (tmp_path / "sprung").exists()


class Unread(io.RawIOBase):
    def read(self, size=-1):
        raise AssertionError("the body was read")


@pytest.mark.parametrize(
    ("signed_in", "address", "content_type", "megabytes", "status"),
    [
        (True, f"{API}/labels/", "application/json", 21, 413),
        (True, "/p/trial/team/", "application/x-www-form-urlencoded", 21, 413),
        (True, "/p/trial/upload/", "multipart/form-data; boundary=x", 1100, 413),
        (False, "/sign-in/", "multipart/form-data; boundary=x", 21, 413),
        (False, f"{API}/uploads/", "multipart/form-data; boundary=x", 21, 401),
    ],
)
def test_an_oversized_body_is_refused_unread(lead, signed_in, address, content_type, megabytes, status):
    client = Client(enforce_csrf_checks=True)
    if signed_in:
        client.force_login(lead)
    body = {"CONTENT_LENGTH": str(megabytes << 20), "CONTENT_TYPE": content_type, "wsgi.input": Unread()}
    assert client.request(REQUEST_METHOD="POST", PATH_INFO=address, **body).status_code == status


def test_deep_json_and_nul_characters_are_refused(lead, pages_as):
    client = pages_as(lead)
    assert client.post(f"{API}/labels/", "[" * 100_000, content_type="application/json").status_code == 400
    assert [client.get(path).status_code for path in ("/p/trial/documents/?q=%00", "/link/%00/")] == [400, 400]


def test_a_full_disk_is_answered_with_come_back_later(lead, pages_as, monkeypatch):
    def full(*arguments):
        cause = sqlite3.OperationalError("database or disk is full")
        cause.sqlite_errorcode = sqlite3.SQLITE_FULL
        raise OperationalError from cause

    monkeypatch.setattr(type(Batch.objects), "of", full)
    for address in (f"{API}/batches/", "/p/trial/batches/"):
        answer = pages_as(lead).get(address)
        assert (answer.status_code, answer["Retry-After"]) == (503, "2")
        assert "Your saved work is safe" in answer.text


def test_the_log_has_the_place_of_a_fault_but_no_text_and_no_secret_link(project, monkeypatch, caplog):
    text = "Ana has gout"

    def fail(secret):
        try:
            {}[text]
        except KeyError as error:
            raise ValueError(text) from error

    link = links.invite(project, role="annotator")
    monkeypatch.setattr("annotator.views.links.find_link", fail)
    with caplog.at_level(logging.ERROR):
        assert Client(raise_request_exception=False).get(link).status_code == 500
    [written] = map(DiscreetFormatter().format, caplog.records)
    assert all(part in written for part in ("/link/…/", "in follow_link", "KeyError", "ValueError"))
    assert text not in written
    assert link not in written
