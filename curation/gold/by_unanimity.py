"""Gold that needs neither a rule nor an adjudicator, since all of the annotators agree."""

from annotator.actions.gold import NewGold
from annotator.models import Gold, Project
from annotator.text.annotations import NOTHING
from curation.gold.rules import reasons
from curation.gold.rules.pool import differ, pool, with_known_parts
from curation.gold.rules.rivals import breaks_scheme
from curation.gold.rules.votes import Candidate
from curation.work import DocumentWork


def is_disputed(project: Project, work: DocumentWork, candidates: list[Candidate]) -> bool:
    """Whether the annotators differ in any layer, or agree on what the scheme does not allow."""
    scheme = project.scheme
    return differ(candidates, len(work.spans), scheme) or breaks_scheme(scheme, pool(candidates, scheme))


def gold_without_a_rule(project: Project, work: DocumentWork) -> NewGold | None:
    """What all agree on or, if they differ anywhere, empty undecided gold. One annotator makes none."""
    if len(work.spans) < 2:
        return None
    candidates = work.candidates()
    if is_disputed(project, work, candidates):
        return NewGold(NOTHING, Gold.Origin.UNDECIDED, made_from=work.checksum)
    return unanimous_gold(project, work, candidates)


def unanimous_gold(project: Project, work: DocumentWork, candidates: list[Candidate]) -> NewGold:
    """The gold of work that is not disputed."""
    votes = f"all {len(work.spans)} annotators"
    agreed = pool(candidates, project.scheme).map(lambda one: reasons.because(one, reasons.UNANIMOUS, votes))
    return NewGold(with_known_parts(agreed, candidates), Gold.Origin.RULE, reasons.UNANIMOUS, work.checksum)
