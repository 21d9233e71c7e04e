import os
import subprocess
import sys

import pytest

from benchmarks.support.processes import wait_for
from metrics import apart


@pytest.fixture
def helper():
    yield (helper := apart.Helper())
    helper.stop()


def test_one_helper_serves_call_after_call(helper):
    assert helper.run(os.getpid) == helper.run(os.getpid) != os.getpid()


def test_an_idle_helper_ends_and_the_next_call_starts_another():
    helper = apart.Helper(idle_seconds=0.01)
    first = helper.run(os.getpid)
    wait_for(lambda: helper.process is None)
    assert helper.run(os.getpid) != first
    helper.stop()


def test_an_error_or_a_killed_helper_does_not_spoil_the_next_call(helper):
    with pytest.raises(EOFError):
        helper.run(divmod, 1, 0)
    assert helper.run(divmod, 7, 2) == (3, 1)
    helper.process.kill()
    helper.process.wait()
    assert helper.run(divmod, 9, 2) == (4, 1)


def test_a_chart_leaves_matplotlib_out_of_the_process_that_asked():
    script = (
        "import sys; from metrics.charts import kinds, svg;"
        "print('<svg' in svg(kinds.Bars(['a'], [], 'spans')), 'matplotlib' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "True False\n"
