"""The page "Differences from the gold" has the gold beside people's work."""

from tests.curation.cast import built, labelled, mark

TEXT = "gout on aspirin"
GOUT, ASPIRIN = mark(TEXT, "gout", "1"), mark(TEXT, "aspirin", "2")


def test_one_person_s_differences_show_what_the_gold_has(project, first, second, third, lead, pages_as, api_as):
    labelled(project, [TEXT], {first: [[GOUT]], second: [[GOUT, ASPIRIN]], third: [[GOUT, ASPIRIN]]})
    built(project)
    asked = {"show": "gold", "annotator": first.username}
    page = pages_as(lead).get("/p/trial/compare/", asked)
    [card] = page.context["cards"]
    assert [len(column["excerpts"][0][1].spans) for column in card["columns"][:2]] == [2, 1]
    assert "<b>The gold</b>" in page.text
    assert [(quote, votes, in_gold) for quote, _, votes, in_gold in card["disputed"]] == [("aspirin", 0, True)]
    [found] = api_as(lead).get("/api/v1/projects/trial/compare/", asked).json()["results"]
    assert [span["label"] for span in found["gold"]["spans"]] == ["Disease", "Drug"]
