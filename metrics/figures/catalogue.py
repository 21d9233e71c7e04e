"""Every figure, and the page that it stands on. A new measure is a function with `@figure` and its line here.

The lines are dotted paths, so that the addresses can be listed without importing numpy.
"""

from functools import cache

from django.http import Http404
from django.utils.module_loading import import_string
from msgspec import Struct

from metrics.figures.table import Figure


class Section(Struct, frozen=True):
    """A page of figures, and a section of the report."""

    route: str  # the page's URL name
    address: str
    title: str
    paths: tuple[str, ...]  # of its figures, after `prefix`
    prefix: str = "metrics.figures."
    template: str = "metrics/dashboard.html"

    @property
    def figures(self) -> list[Figure]:
        return [import_string(self.prefix + path) for path in self.paths]


OVERVIEW = Section(
    "overview",
    "overview/",
    "Overview",
    (
        "headline.headline",
        "advice.advice",
        "agreement.by_label",
        "agreement.by_pair",
        "timing.time_by_order",
        "batches.batches",
        "batches.progress",
        "batches.corpus",
    ),
)
BATCH = Section(
    "batch-figures",
    "batches/<int:number>/figures/",
    "Figures",
    (
        "headline.headline",
        "batches.progress",
        "agreement.by_pair",
        "agreement.by_condition",
        "actions.actions_by_kind",
        "timing.time_by_person",
        "savings.what_was_saved",
        "actions.divergence_by_person",
    ),
)
AGREEMENT = (
    Section(
        "agreement",
        "agreement/",
        "How far people agree",
        (
            "agreement.by_condition",
            "agreement.by_label",
            "agreement.by_pair",
            "agreement.by_annotator",
            "agreement.by_group",
            "agreement.by_round",
        ),
    ),
    Section(
        "agreement-causes",
        "agreement/causes/",
        "What they disagree on",
        (
            "disagreement.label_confusion",
            "phrases.inconsistent_phrases",
            "disagreement.divergence_types",
        ),
    ),
    Section(
        "agreement-detail",
        "agreement/detail/",
        "For a paper",
        (
            "reliability.reliability",
            "reliability.as_knowtator",
            "reliability.unitizing_alpha",
            "reliability.attribute_kappa",
        ),
    ),
)
EFFORT = (
    Section(
        "effort",
        "effort/",
        "Time",
        (
            "savings.what_was_saved",
            "timing.time_by_order",
            "timing.time_by_actions",
            "timing.time_by_person",
            "savings.known_quality",
        ),
    ),
    Section(
        "effort-actions",
        "effort/actions/",
        "Actions",
        (
            "actions.divergence_by_person",
            "actions.divergence_by_label",
            "actions.actions_by_kind",
        ),
    ),
    Section(
        "effort-terms",
        "effort/terms/",
        "Sources and terms",
        (
            "suggestions.terms",
            "suggestions.missing_terms",
            "suggestions.sources",
            "suggestions.rules",
        ),
    ),
    Section(
        "effort-anchoring",
        "effort/anchoring/",
        "Anchoring",
        (
            "anchoring.anchoring",
            "anchoring.rushed",
            "agreement.by_condition",
        ),
    ),
    Section(
        "effort-output",
        "effort/output/",
        "Spans and satisfaction",
        (
            "output.label_distribution",
            "output.spans_by_condition",
            "output.satisfaction",
        ),
    ),
    Section(
        "effort-tests",
        "effort/tests/",
        "For a paper",
        (
            "rank_tests.effort_tests",
            "rank_tests.label_tests",
        ),
    ),
)
# The sections of a family link to each other as tabs, and are a chapter of the report. An app above may add a family,
# and lists the pages of that among its own addresses.
FAMILIES: dict[str, tuple[Section, ...]] = {
    "Overview": (OVERVIEW,),
    "Agreement": AGREEMENT,
    "Effort": EFFORT,
}
# What to do once all the assigned work is done. The apps above add the paths of checks like those in `advice`.
ADVICE_WHEN_DONE: list[str] = []


@cache
def all_figures() -> dict[str, Figure]:
    sections = (section for family in FAMILIES.values() for section in family)
    return {figure.name: figure for section in sections for figure in section.figures}


def named(name: str) -> Figure:
    if name not in all_figures():
        raise Http404(f"There is no figure called “{name}”.")
    return all_figures()[name]
