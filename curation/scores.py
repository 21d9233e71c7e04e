"""The Gold tab's page of figures, which is also the last chapter of the report."""

from metrics.figures.catalogue import Dashboard

SCORES = Dashboard(
    "gold-scores",
    "gold/scores/",
    "Scores",
    (
        "metrics.figures.gold_scores.against_gold",
        "metrics.figures.gold_scores.against_gold_by_label",
        "metrics.figures.gold_scores.label_counts",
        "metrics.figures.gold_scores.by_text",
        "metrics.figures.gold_scores.training",
        "curation.dictionary_check.figures.overall",
        "curation.dictionary_check.figures.by_label",
    ),
    prefix="",
    template="curation/scores.html",
)
