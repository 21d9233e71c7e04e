"""Every figure, and the page that it stands on. A new measure is a function with `@figure` and its line here.

The lines are dotted paths, so that the addresses can be listed without importing numpy.
"""

from functools import cache

from django.http import Http404
from django.utils.module_loading import import_string
from msgspec import Struct

from metrics.figures.table import Figure


class Dashboard(Struct, frozen=True):
    """A page of figures. The report has them too, unless the page is in no family."""

    route: str  # the page's URL name
    address: str
    title: str
    paths: tuple[str, ...]  # of its figures, after `prefix`
    prefix: str = "metrics.figures."
    template: str = "metrics/dashboard.html"

    @property
    def figures(self) -> list[Figure]:
        return [import_string(self.prefix + path) for path in self.paths]


OVERVIEW = Dashboard(
    "overview",
    "overview/",
    "Overview",
    (
        "headline.headline",
        "layers.by_layer",
        "advice.advice",
        "agreement.by_label",
        "agreement.by_pair",
        "timing.time_by_order",
        "batches.batches",
        "batches.progress",
        "batches.corpus",
    ),
)
BATCH = Dashboard(
    "batch-figures",
    "batches/<int:number>/figures/",
    "Figures",
    (
        "headline.headline",
        "layers.by_layer",
        "batches.progress",
        "agreement.by_pair",
        "agreement.by_condition",
        "concepts.by_label",
        "actions.actions_by_kind",
        "timing.time_by_person",
        "savings.what_was_saved",
        "actions.divergence_by_person",
    ),
)
AGREEMENT = (
    Dashboard(
        "agreement",
        "agreement/",
        "How far people agree",
        (
            "agreement.by_condition",
            "categories.kappas",
            "agreement.by_label",
            "agreement.by_pair",
            "relations.shared_ends",
            "concepts.by_label",
            "agreement.by_annotator",
            "agreement.by_group",
            "agreement.by_round",
        ),
    ),
    Dashboard(
        "agreement-causes",
        "agreement/causes/",
        "What they disagree on",
        (
            "disagreement.label_confusion",
            "concepts.confusion",
            "phrases.inconsistent_phrases",
            "disagreement.divergence_types",
        ),
    ),
    Dashboard(
        "agreement-detail",
        "agreement/detail/",
        "For a paper",
        (
            "reliability.reliability",
            "relations.shared_ends_by_pair",
            "concepts.by_pair",
            "concepts.by_batch",
            "categories.kappas_by_pair",
            "reliability.as_knowtator",
            "reliability.unitizing_alpha",
            "reliability.attribute_kappa",
        ),
    ),
)
EFFORT = (
    Dashboard(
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
    Dashboard(
        "effort-actions",
        "effort/actions/",
        "Actions",
        (
            "actions.divergence_by_person",
            "actions.divergence_by_label",
            "actions.actions_by_kind",
        ),
    ),
    Dashboard(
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
    Dashboard(
        "effort-anchoring",
        "effort/anchoring/",
        "Anchoring",
        (
            "anchoring.anchoring",
            "anchoring.rushed",
            "agreement.by_condition",
        ),
    ),
    Dashboard(
        "effort-output",
        "effort/output/",
        "$Spans and satisfaction",
        (
            "output.label_distribution",
            "output.spans_by_condition",
            "output.satisfaction",
        ),
    ),
    Dashboard(
        "effort-tests",
        "effort/tests/",
        "For a paper",
        (
            "per_batch.per_batch",
            "significance.agreement_test",
            "significance.effort_tests",
            "significance.label_tests",
        ),
    ),
)
# The dashboards of a family link to each other as tabs, and are a chapter of the report. An app above may add a family,
# and lists the pages of that among its own addresses.
FAMILIES: dict[str, tuple[Dashboard, ...]] = {
    "Overview": (OVERVIEW,),
    "Agreement": AGREEMENT,
    "Effort": EFFORT,
}
# What to do once all the assigned work is done. The apps above add the paths of checks like those in `advice`.
ADVICE_WHEN_DONE: list[str] = []


@cache
def all_figures() -> dict[str, Figure]:
    dashboards = (dashboard for family in FAMILIES.values() for dashboard in family)
    return {figure.name: figure for dashboard in dashboards for figure in dashboard.figures}


def named(name: str) -> Figure:
    if name not in all_figures():
        raise Http404(f"There is no figure called “{name}”.")
    return all_figures()[name]
