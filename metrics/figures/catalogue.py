"""Every figure, and the page that it stands on. A new measure is a function with `@figure` and its line here.

The lines are dotted paths, so that the addresses can be listed without importing numpy.
"""

from functools import cache

from django.utils.module_loading import import_string
from msgspec import Struct

from metrics.figures.table import Figure


class Section(Struct, frozen=True):
    """A page of figures, and a section of the report."""

    route: str  # the page's URL name
    address: str
    title: str
    paths: tuple[str, ...]

    @property
    def figures(self) -> list[Figure]:
        return [import_string(f"metrics.{path}") for path in self.paths]


OVERVIEW = Section(
    "overview",
    "overview/",
    "Overview",
    (
        "figures.headline.headline",
        "figures.advice.advice",
        "figures.agreement.by_label",
        "figures.agreement.by_pair",
        "figures.timing.time_by_order",
        "figures.batches.batches",
        "figures.batches.progress",
        "figures.batches.corpus",
    ),
)
BATCH = Section(
    "batch-figures",
    "batches/<int:number>/figures/",
    "Figures",
    (
        "figures.headline.headline",
        "figures.batches.progress",
        "figures.agreement.by_pair",
        "figures.agreement.by_condition",
        "figures.actions.actions_by_kind",
        "figures.timing.time_by_person",
        "figures.savings.what_was_saved",
        "figures.actions.divergence_by_person",
    ),
)
AGREEMENT = (
    Section(
        "agreement",
        "agreement/",
        "How far people agree",
        (
            "figures.agreement.by_condition",
            "figures.agreement.by_label",
            "figures.agreement.by_pair",
            "figures.agreement.by_annotator",
            "figures.agreement.by_group",
            "figures.agreement.by_round",
        ),
    ),
    Section(
        "agreement-causes",
        "agreement/causes/",
        "What they disagree on",
        (
            "figures.disagreement.label_confusion",
            "figures.phrases.inconsistent_phrases",
            "figures.disagreement.divergence_types",
        ),
    ),
    Section(
        "agreement-detail",
        "agreement/detail/",
        "For a paper",
        (
            "figures.reliability.reliability",
            "figures.reliability.as_knowtator",
            "figures.reliability.unitizing_alpha",
            "figures.reliability.attribute_kappa",
        ),
    ),
)
EFFORT = (
    Section(
        "effort",
        "effort/",
        "Time",
        (
            "figures.savings.what_was_saved",
            "figures.timing.time_by_order",
            "figures.timing.time_by_actions",
            "figures.timing.time_by_person",
            "figures.savings.known_quality",
        ),
    ),
    Section(
        "effort-actions",
        "effort/actions/",
        "Actions",
        (
            "figures.actions.divergence_by_person",
            "figures.actions.divergence_by_label",
            "figures.actions.actions_by_kind",
        ),
    ),
    Section(
        "effort-terms",
        "effort/terms/",
        "Sources and terms",
        (
            "figures.suggestions.terms",
            "figures.suggestions.missing_terms",
            "figures.suggestions.sources",
            "figures.suggestions.rules",
        ),
    ),
    Section(
        "effort-anchoring",
        "effort/anchoring/",
        "Anchoring",
        (
            "figures.anchoring.anchoring",
            "figures.anchoring.rushed",
            "figures.agreement.by_condition",
        ),
    ),
    Section(
        "effort-output",
        "effort/output/",
        "Spans and satisfaction",
        (
            "figures.output.label_distribution",
            "figures.output.spans_by_condition",
            "figures.output.satisfaction",
        ),
    ),
    Section(
        "effort-tests",
        "effort/tests/",
        "For a paper",
        (
            "figures.rank_tests.effort_tests",
            "figures.rank_tests.label_tests",
        ),
    ),
)
GOLD = Section(
    "gold-scores",
    "gold/scores/",
    "Scores",
    (
        "figures.gold_scores.against_gold",
        "figures.gold_scores.against_gold_by_label",
        "figures.gold_scores.label_counts",
        "figures.gold_scores.training",
        "figures.dictionary_precision.overall",
        "figures.dictionary_precision.by_label",
    ),
)
# The sections of a family link to each other as tabs.
FAMILIES: dict[str, tuple[Section, ...]] = {
    "Overview": (OVERVIEW,),
    "Agreement": AGREEMENT,
    "Effort": EFFORT,
    "Gold": (GOLD,),
}


@cache
def all_figures() -> dict[str, Figure]:
    sections = (section for family in FAMILIES.values() for section in family)
    return {figure.name: figure for section in sections for figure in section.figures}
