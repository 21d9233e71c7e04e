"""Outside models, against stand-in servers on loopback that follow the published protocols."""

import json
import time
from base64 import b64encode
from xml.etree import ElementTree

import pytest
from django.db import connections
from django.db.backends.sqlite3.base import DatabaseWrapper
from django.db.migrations.executor import MigrationExecutor

from annotator import jobs
from annotator.actions.importing import ImportOptions, import_documents
from annotator.models import Batch
from annotator.text import Document
from preannotate.models.learning import OutsideModel
from preannotate.outside import asking
from preannotate.outside.keys import unsealed
from preannotate.sources import SourceError
from preannotate.sources.outside import Connection, chat
from preannotate.sources.outside.chat import ChatModel
from preannotate.sources.outside.label_studio import LabelStudioBackend
from preannotate.sources.outside.spacy_pipeline import SpacyPipeline
from tests.pages import form_on
from tests.preannotate.learner.cast import marked, quotes
from tests.preannotate.outside.cast import API, KEY, PAGE, SCHEME, asked, says, settings_for, suggestions
from tests.support import add_batches, finish, give, opened, run_jobs


def test_a_language_model_s_quotes_are_anchored_and_invented_ones_are_dropped(serve):
    pairs = [("type 2 diabetes", "disease"), ("flu", "Disease"), ("cancer", "Disease"), ("nurse", "Person")]
    server = serve(says(*pairs, around="<think>[hm]</think>Here:\n```json\n{}\n```"))
    found = asked(
        ChatModel, server, "🙂 Type  2 diabetes, flu, fluid, flu; nurse", [marked("has [Drug aspirin]")], key=KEY
    )
    assert found == [("Type  2 diabetes", "Disease"), ("flu", "Disease"), ("flu", "Disease")]
    [(path, authorization, body)] = server.seen
    assert (path, authorization, body["model"]) == ("/chat/completions", f"Bearer {KEY}", "small")
    system, example, answer, _ = (message["content"] for message in body["messages"])
    assert "Disease: An illness." in system and example == "has aspirin"
    assert json.loads(answer) == {"spans": [{"text": "aspirin", "label": "Drug"}]}


def test_a_long_text_is_sent_in_parts(serve, monkeypatch):
    monkeypatch.setattr(chat, "LONGEST_PART", 30)
    server = serve(says(("gout", "Disease")))
    assert asked(ChatModel, server, "He has gout again. " * 4) == [("gout", "Disease")] * 4
    assert len(server.seen) == 4


def backend(path, body):
    if path == "/setup":
        return 200, {"model_version": "1"}

    def region(start, end, text, label="ILL"):
        value = {"start": start, "end": end, "text": text, "labels": [label]}
        return {"from_name": "label", "to_name": "text", "type": "labels", "value": value}

    in_utf16, elsewhere, outside = region(3, 7, "gout"), region(0, 1, "flu"), region(5, 900, None)
    choice = {"type": "choices", "value": {"choices": ["urgent"]}}
    one = {"result": [in_utf16, elsewhere, outside, choice, region(7, 10, "now", "TIME")], "score": 0.9}
    return 200, {"results": [[one] if number % 2 else one for number, _ in enumerate(body["tasks"])]}


def test_a_label_studio_backend_is_set_up_once_and_its_spans_are_mapped_and_checked(serve):
    server, text = serve(backend), "🙂 gout now"
    connection = Connection(name="Backend", address=server.address, key="me:secret", mapping={"ill": "Disease"})
    source = LabelStudioBackend(connection, SCHEME)
    for _ in range(2):
        assert [quotes(spans, text) for spans in source.suggest([Document("d", text)] * 2)] == [
            [("gout", "Disease")]
        ] * 2
    assert source.unmapped == {"TIME"}
    assert [path for path, *_ in server.seen] == ["/setup", "/predict", "/predict"]
    (_, authorization, setup), (_, _, predict), _ = server.seen
    assert authorization == f"Basic {b64encode(b'me:secret').decode()}"
    assert (predict["project"], predict["label_config"]) == (setup["project"], setup["schema"])
    config = ElementTree.fromstring(setup["schema"])
    assert config.find("Labels").get("toName") == config.find("Text").get("name")
    assert predict["tasks"][0]["data"] == {config.find("Text").get("value").lstrip("$"): text}


def test_a_spacy_pipeline_s_entities_are_mapped(tmp_path):
    import spacy

    pipeline = spacy.blank("en")
    pipeline.add_pipe("entity_ruler").add_patterns([{"label": "CHEMICAL", "pattern": "aspirin"}])
    pipeline.to_disk(tmp_path)
    source = SpacyPipeline(Connection(name="Own", model=str(tmp_path), mapping={"CHEMICAL": "Drug"}), SCHEME)
    assert quotes(*source.suggest([Document("d", "🙂 aspirin")]), "🙂 aspirin") == [("aspirin", "Drug")]
    with pytest.raises(SourceError, match="no_such_pipeline"):
        SpacyPipeline(Connection(name="Own", model="no_such_pipeline"), SCHEME).suggest([Document("d", "aspirin")])


def test_a_passing_failure_is_tried_again(serve):
    server = serve(lambda *_: (503, {}) if len(server.seen) < 3 else says(("gout", "Disease"))())
    assert asked(ChatModel, server, "gout") == [("gout", "Disease")]


def trickle():
    for _ in range(100):
        time.sleep(0.05)
        yield b" "


@pytest.mark.parametrize(
    ("answer", "cause", "tries"),
    [
        (lambda *_: (500, {"error": f"bad {KEY}"}), "status 500", 2),
        (lambda *_: (401, {"error": f"bad {KEY[:8]}"}), "refused the key", 1),
        (lambda *_: (307, {}), "status 307", 1),
        (lambda *_: (200, [b"<html>"]), "something unexpected", 1),
        (says(around="I cannot help."), "not the JSON", 1),
        (lambda *_: (200, trickle()), "did not answer within", 2),
    ],
)
def test_a_failure_names_its_cause_and_never_the_key(serve, answer, cause, tries):
    server = serve(answer)
    with pytest.raises(SourceError, match=cause) as failure:
        asked(ChatModel, server, "gout", key=KEY, retries=1, timeout=0.5 if "within" in cause else 30)
    assert KEY[:8] not in str(failure.value)
    assert len(server.seen) == tries


def test_an_admin_s_model_suggests_for_unseen_documents_and_each_is_sent_once(project, admin, first, api_as, serve):
    server, client = serve(says(("gout", "ILL"))), api_as(admin)
    [seen], [unseen] = add_batches(project, ["gout seen"]), add_batches(project, ["gout unseen"])
    opened(*give([seen], first))
    model = client.post(API, settings_for(server) | {"mapping": {"ILL": "disease"}}).json()
    assert run_jobs() == []
    [later] = add_batches(project, ["gout later"])
    assert (suggestions(seen), suggestions(unseen), suggestions(later)) == ([[]], *[[[("1", "Helper")]]] * 2)
    for enabled in (False, True):
        client.patch(f"{API}{model['id']}/", {"enabled": enabled})
        run_jobs()
        assert any(suggestions(unseen)) == enabled
    assert [body["messages"][-1]["content"] for *_, body in server.seen] == ["gout unseen", "gout later"]
    client.delete(f"{API}{model['id']}/")
    run_jobs()
    assert suggestions(later) == [[]]


def test_a_key_is_never_shown_again_and_never_follows_the_model_to_another_host(
    project, admin, api_as, pages_as, serve
):
    server, client, pages = serve(says()), api_as(admin), pages_as(admin)
    created = client.post(API, settings_for(server))
    own, edit = f"{API}{created.json()['id']}/", f"{PAGE}{created.json()['id']}/"
    refused = pages.post(PAGE, settings_for(server))
    assert "has this name" in refused.text
    for response in (created, refused, client.get(API), client.get(own), pages.get(PAGE), pages.get(edit)):
        assert "Helper" in response.text and KEY not in response.text
    pages.post(edit, settings_for(server) | {"key": "", "mapping": "ILL = Disease\n"})
    stored = OutsideModel.objects.values().get()
    assert (unsealed(stored["sealed_key"]), stored["mapping"]) == (KEY, {"ILL": "Disease"}) and KEY not in str(stored)
    moved = client.patch(own, {"address": server.address.replace("127.0.0.1", "localhost")})
    assert moved.json()["has_key"] is False


def test_under_another_secret_key_nothing_is_sent_until_the_key_is_given_again(project, admin, api_as, serve, settings):
    server, client = serve(says()), api_as(admin)
    add_batches(project, ["gout"])
    own = f"{API}{client.post(API, settings_for(server)).json()['id']}/"
    settings.SECRET_KEY = "another"
    assert len(run_jobs()) == 1 and server.seen == []
    assert "Give the key again" in client.get(own).json()["error"]
    client.patch(own, {"key": KEY})
    run_jobs()
    assert [authorization for _, authorization, _ in server.seen] == [f"Bearer {KEY}"]


def test_an_upgrade_encrypts_the_keys_and_leaves_no_trace_of_them(db, tmp_path):
    file, first = tmp_path / "released.sqlite3", ("preannotate", "0001_initial")
    given = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(file)}
    released = connections["released"] = DatabaseWrapper(
        connections.configure_settings({"default": given})["default"], "released"
    )
    try:
        released.cursor().executescript("PRAGMA synchronous=OFF; PRAGMA secure_delete=OFF")
        apps = MigrationExecutor(released).migrate([first]).apps
        project = apps.get_model("annotator", "Project").objects.using("released").create(slug="old")
        for name, key in (("with", KEY), ("without", "")):
            project.outside_models.create(name=name, key=key)
        assert KEY.encode() in file.read_bytes()
        MigrationExecutor(released).migrate([("preannotate", "0002_sealed_keys")])
        stored = OutsideModel.objects.using("released").values_list("sealed_key", flat=True)
        assert list(map(unsealed, stored)) == [KEY, ""]
    finally:
        released.close()
        del connections["released"]
    assert KEY.encode() not in file.read_bytes()


def test_a_model_that_fails_blocks_nobody_and_can_be_asked_again(project, admin, first, api_as, pages_as, serve):
    server = serve(lambda *_: (500, {}))
    batches = add_batches(project, ["gout"] * 3, batch_size=1)
    model = api_as(admin).post(API, settings_for(server)).json()
    assert opened(*give(batches[:1], first))[0].shown.spans == ()
    assert len(run_jobs()) == 2 and len(server.seen) == 2  # one document, and the harmless text
    assert "status 500" in pages_as(admin).get(PAGE).text
    serve(says(("gout", "Disease")))
    pages_as(admin).post(f"{PAGE}{model['id']}/ask/")
    assert run_jobs() == []
    assert suggestions(batches[2]) == [[("1", "Helper")]]


def test_a_stopped_model_says_so_and_its_batch_is_still_ready(project, admin, api_as, pages_as, serve):
    add_batches(project, ["gout"])
    model, pages = api_as(admin).post(API, settings_for(serve(says(("gout", "Disease"))))).json(), pages_as(admin)
    assert "but an update was cancelled" in pages.post("/p/trial/batches/cancel/", follow=True).text
    assert ">stopped<" in (page := pages.get(PAGE).text) and ">in use<" not in page and "Try again" in page
    pages.post(f"{PAGE}{model['id']}/ask/")
    assert run_jobs() == [] and ">in use<" in pages.get(PAGE).text


def test_one_refused_text_does_not_hold_up_the_rest_and_is_counted(project, admin, api_as, pages_as, serve):
    good = says(("gout", "Disease"))
    server = serve(
        lambda _, body: (400, {"error": "too long"}) if "long" in body["messages"][-1]["content"] else good()
    )
    [batch], client = add_batches(project, ["long gout", "gout"]), api_as(admin)
    assert client.post(API, settings_for(server)).json()["busy"] is True
    assert run_jobs() == []
    assert suggestions(batch) == [[], [("1", "Helper")]]
    [model] = client.get(API).json()["results"]
    assert (model["answered"], model["refused"], model["busy"], model["error"]) == (1, 1, False, "")
    assert "too long" in pages_as(admin).get(PAGE).text


@pytest.mark.parametrize(
    "wrong", [{"address": "localhost"}, {"address": ""}, {"model": ""}, {"mapping": {"ILL": "Illness"}}, {"key": "ñ"}]
)
def test_bad_settings_are_refused_by_field(project, admin, api_as, serve, wrong):
    response = api_as(admin).post(API, settings_for(serve(says())) | wrong)
    assert (response.status_code, list(response.json())) == (400, list(wrong))


def test_a_form_that_was_left_open_does_not_switch_a_model_on_again(project, admin, api_as, pages_as, serve):
    client, pages = api_as(admin), pages_as(admin)
    model = client.post(API, settings_for(serve(says()))).json()
    own, edit = f"{API}{model['id']}/", f"{PAGE}{model['id']}/"
    left_open = form_on(pages.get(edit), "address") | {"timeout": "60"}
    client.patch(own, {"enabled": False})
    told = pages.post(edit, left_open)
    assert (client.get(own).json()["enabled"], "Not saved" in told.text) == (False, True)
    assert client.patch(own, {"enabled": True, "based_on": model["version"]}).status_code == 409
    pages.post(edit, form_on(told, "address"))
    assert [client.get(own).json()[name] for name in ("enabled", "timeout", "has_key")] == [False, 60, True]
    assert KEY not in str(list(project.versions.values()))


def test_nobody_waits_for_a_model_even_where_pre_annotation_was_stopped(project, admin, first, api_as, serve):
    api_as(admin).post(API, settings_for(serve(says())))
    import_documents(project, [Document("new", "gout")], ImportOptions(), "new")
    jobs.cancel(project.jobs.filter(kind="suggest"))
    assert len(opened(*give(list(Batch.objects.of(project)), first))) == 1


def test_work_from_before_a_label_came_is_no_example_for_a_language_model(project, admin, first, api_as, serve):
    server, client = serve(says()), api_as(admin)
    before, after, _ = add_batches(project, ["gout, 5 mg", "asthma", "new"], batch_size=1)
    finish(*opened(*give([before], first)))
    run_jobs()
    client.post("/api/v1/projects/trial/labels/", {"name": "Dose"})
    finish(*opened(*give([after], first)))
    client.post(API, settings_for(server))
    assert run_jobs() == []
    [(*_, body)] = server.seen
    assert [message["content"] for message in body["messages"] if message["role"] == "user"] == ["asthma", "new"]


def test_nothing_more_is_sent_to_a_quick_model_after_a_cancel(project, admin, api_as, serve, monkeypatch):
    server = serve(says())
    add_batches(project, ["gout"] * 5)
    api_as(admin).post(API, settings_for(server))
    monkeypatch.setattr(asking, "suggest_documents", lambda *_: jobs.cancel(project.jobs.all()))
    assert (run_jobs(), len(server.seen)) == ([], 1)


def test_a_lead_cannot_set_up_a_model(lead, api_as, serve):
    assert api_as(lead).post(API, settings_for(serve(says()))).status_code == 403
