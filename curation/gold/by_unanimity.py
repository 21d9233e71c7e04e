"""Gold that needs neither a rule nor an adjudicator, since all of the annotators agree."""

from annotator.actions.gold import NewGold
from annotator.models import Gold, Project
from annotator.text import Annotations, Span
from annotator.text.annotations import NOTHING
from curation.gold.rules import reasons
from curation.gold.rules.pool import differ, pool
from curation.gold.rules.votes import Candidate, candidates_of
from curation.work import DocumentWork


def is_disputed(project: Project, work: DocumentWork, candidates: list[Candidate[Span]]) -> bool:
    """Whether the annotators differ, or agree on spans that the labels do not let overlap."""
    return differ(candidates, len(work.spans)) or any(project.scheme.conflicts(one.annotation for one in candidates))


def gold_without_a_rule(project: Project, work: DocumentWork) -> NewGold | None:
    """The spans that all agree on or, if they differ anywhere, empty undecided gold. One annotator makes none."""
    if len(work.spans) < 2:
        return None
    candidates = candidates_of(work.spans)
    if is_disputed(project, work, candidates):
        return NewGold(NOTHING, Gold.Origin.UNDECIDED, made_from=work.checksum)
    return unanimous_gold(work, candidates)


def unanimous_gold(work: DocumentWork, candidates: list[Candidate[Span]]) -> NewGold:
    """The gold of work that is not disputed."""
    votes = f"all {len(work.spans)} annotators"
    spans = tuple(reasons.because(span, reasons.UNANIMOUS, votes) for span in pool(candidates, blind=False))
    return NewGold(Annotations(spans), Gold.Origin.RULE, reasons.UNANIMOUS, work.checksum)
