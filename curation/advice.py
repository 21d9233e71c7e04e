"""The Overview's advice on the way from finished work to a release."""

from annotator.wording import some
from curation.overview import standing
from metrics.figures.advice import Advice, link_to
from metrics.figures.study import Study


def towards_a_release(study: Study) -> Advice:
    """The next step once all the assigned work is done: gold, adjudication or a release."""
    gold = standing(study.project)
    if gold["without_gold"]:
        yield "All the assigned work is done.", link_to(study, "Go on to the gold", "gold")
    elif gold["outdated"]:
        text = f"The work on {some(gold['outdated'], 'document')} has changed since its gold was made."
        yield text, link_to(study, "See the gold", "gold")
    elif gold["undecided"]:
        text = f"The gold of {some(gold['undecided'], 'document')} needs an adjudicator."
        yield text, link_to(study, "Adjudicate", "gold-adjudication")
    elif not study.project.releases.exists():
        yield "Every labelled document has its gold.", link_to(study, "Release it", "gold-releases")
