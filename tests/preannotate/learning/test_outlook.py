from annotator.actions import schemes
from annotator.text import Label
from preannotate.learner.forecast import Forecast
from preannotate.learning.outlook import Outlook
from preannotate.learning.outlook_views import advice
from tests.preannotate.picking.cast import API, add_pool
from tests.support import run_jobs


def outlook(api):
    return {one["label"]: one for one in api.get(f"{API}learner/outlook/").json()["results"]}


def test_each_label_has_a_forecast_or_a_reason(api_as, pages_as, lead, project):
    api = api_as(lead)
    assert outlook(api)["Drug"]["reason"] == "it needs 30 recent spans, and has 0"
    add_pool(project, 0, 120, spans_as="gold")
    drug, unused = outlook(api)["Drug"], outlook(api)["Abbreviation"]
    assert drug["curve"][0]["f"] < drug["f"] < 1
    assert drug["low"] < drug["gain"] < drug["high"]
    assert (unused["f"], unused["gain"], unused["curve"], unused["verdict"]) == (None, None, [], "")
    pages = pages_as(lead)
    assert "The figures of Drug" in pages.get("/p/trial/suggestions/learner/?label=2").text
    assert "Drug so far" in pages.get("/p/trial/suggestions/learner/outlook.svg?label=2").text
    assert "Abbreviation so far" in pages.get("/p/trial/suggestions/learner/outlook.svg?label=3").text


def test_work_counts_from_when_a_label_came_and_follows_a_merge(api_as, lead, project):
    api = api_as(lead)
    add_pool(project, 0, 20, spans_as="gold")
    schemes.add_labels(project, [Label("Dose")])
    add_pool(project, 20, 30, spans_as="gold")
    before = outlook(api)
    assert (before["Drug"]["documents"], before["Dose"]["documents"]) == (30, 10)
    api.put(f"{API}learner/", {"mode": "frozen"})
    run_jobs()
    schemes.merge_label(project, "2", into="1")
    assert outlook(api)["Disease"]["spans"] == before["Disease"]["spans"] + before["Drug"]["spans"]


def test_the_lead_is_told_to_stop_only_once_every_label_in_use_has_levelled_off():
    level = Outlook(Label("Drug"), Forecast(100, 200, [], low=0, high=0.01))
    rising = Outlook(Label("Dose"), Forecast(100, 200, [], low=0.01, high=0.05))
    rare, unused = (Outlook(Label("Route"), Forecast(100, spans, [])) for spans in (3, 0))
    assert advice([level, rising]) == {"improving": ["Dose"], "is_level": False}
    assert [advice(rows)["is_level"] for rows in ([level, unused], [level, rare], [unused])] == [True, False, False]
