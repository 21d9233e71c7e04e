"""The scores of all that the learner has learned, read once for its status and its forecast."""

from typing import NamedTuple

from annotator.db.paging import in_pages
from annotator.models import Project
from preannotate.learner.scores import Score
from preannotate.models.learning import TrainingExample
from preannotate.queries.picks import targeted


class Learned(NamedTuple):
    """Each list has an item for every example that has a score, in the order of learning."""

    ids: list[int]
    scores: list[Score]
    is_fair: list[bool]  # false for a document that the learner chose itself


def learned_so_far(project: Project) -> Learned:
    scored = TrainingExample.objects.filter(project=project, final_spans__isnull=False)
    pages = in_pages(scored, "document", "final_spans", "learner_actions", "static_actions", "scratch", size=10_000)
    rows, chosen = [row for page in pages for row in page], set(targeted(project))
    return Learned([row[0] for row in rows], [Score(*row[2:]) for row in rows], [row[1] not in chosen for row in rows])
