import pytest

from annotator.models import Worksheet
from annotator.text import Document, Span
from metrics.figures.catalogue import all_figures
from metrics.figures.opening import open_study
from metrics.measures.intervals import Estimate
from tests.support import add_batches, finish, give, opened

TEXT = "gout control aspirin daily"
GOUT, CONTROL, ASPIRIN = Span(0, 4, "1"), Span(5, 12, "1"), Span(13, 20, "2")


def suggested(name):
    spans = (Span(0, 4, "Disease"), Span(5, 12, "Disease"))
    return Document(name, f"{TEXT} {name}", spans)


@pytest.fixture
def worked(project, first, second):
    """Batch 1 is assisted and batch 2 from scratch, each of four documents that both finish, in 6 s and in 10 s.

    `gout` and `control` are suggested. Assisted, both remove `control` and add `aspirin`. From scratch, `second`
    takes `aspirin` for a disease once, and misses `gout` once.
    """
    helped, alone = add_batches(project, [suggested(f"d{n}") for n in range(8)], batch_size=4)
    for assignment in give([helped], first, second):
        for sheet in opened(assignment):
            finish(sheet, [sheet.annotations.spans[0], ASPIRIN], active_ms=5000 + 2000 * (sheet.position % 2))
    faults = {1: [GOUT, ASPIRIN.replace(label="1")], 2: [ASPIRIN]}
    for assignment in give([alone], first, second, condition="scratch"):
        for sheet in opened(assignment):
            spans = faults.get(sheet.position * (assignment.user == second), [GOUT, ASPIRIN])
            finish(sheet, spans, active_ms=9000 + 2000 * (sheet.position % 2))
    project.memberships.filter(user__in=[first, second]).update(group="nursing")
    return Worksheet.objects.of(project).order_by("batch", "user", "position")


@pytest.fixture
def table(project):
    def compute(name, **scope):
        project.refresh_from_db()
        study = open_study(project, **scope)
        study.catch_up()
        return all_figures()[name].compute(study)

    return compute


@pytest.fixture
def rows(table):
    """A figure's rows as dictionaries, with the value in the place of each estimate."""

    def compute(name, **scope):
        found = table(name, **scope)
        return [
            {
                column.key: cell.value if isinstance(cell, Estimate) else cell
                for column, cell in zip(found.columns, row.cells, strict=True)
            }
            for row in found.rows
        ]

    return compute
