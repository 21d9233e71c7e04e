import subprocess
import sys

import pytest

from annotator.charts.kinds import Bars
from annotator.charts.process import DrawingProcess
from benchmarks.support.processes import wait_for

CHART = Bars(["gout"], [], "spans")


def test_one_process_draws_chart_after_chart_and_another_follows_an_error():
    drawing = DrawingProcess()
    first, process = drawing.svg(CHART), drawing.process
    assert (drawing.svg(CHART), drawing.process) == (first, process)
    with pytest.raises(EOFError):
        drawing.svg("not a chart")
    assert drawing.svg(CHART) == first
    drawing.process.kill()
    drawing.process.wait()
    assert drawing.svg(CHART) == first
    drawing.stop()


def test_an_idle_process_ends():
    drawing = DrawingProcess(idle_seconds=0.01)
    assert "gout" in drawing.svg(CHART)
    wait_for(lambda: drawing.process is None)


def test_a_chart_leaves_matplotlib_out_of_the_process_that_asked():
    script = (
        "import sys; from annotator.charts import kinds, process;"
        "print('<svg' in process.svg(kinds.Bars(['a'], [], 'spans')), 'matplotlib' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "True False\n"
