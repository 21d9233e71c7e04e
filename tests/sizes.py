"""How much a test tries: enough to catch a slip, or with `make test FULL=1`, as in CI, all of it."""

import os

from hypothesis import settings

FULL = bool(os.environ.get("FORELABEL_TEST_FULL"))

# The end-to-end runs that only the full run has, by the start of their names. They get the mark `long`.
LONG = (
    # With servers and workers in processes of their own.
    "tests/team_server/",
    "tests/forelabel/test_workers.py",
    "tests/forelabel/test_installed.py",
    "tests/forelabel/test_deployment.py::test_compose_s_commands",
    "tests/forelabel/library/test_client.py::test_the_manual_s_way",
    # An earlier release's data, through every migration.
    "tests/released/test_sessions.py",
    "tests/released/test_upgrading.py",
    "tests/annotator/history/test_recording.py::test_entries_of_earlier_releases",
    # Every route, on a project that has some of everything.
    "tests/test_query_counts.py",
    "tests/annotator/api/test_fuzzing.py",
    "tests/annotator/history/test_every_route.py",
    # Hundreds of a team's actions, at random.
    "tests/whole_project/test_any_order.py",
    "tests/whole_project/test_corrections_in_any_order.py",
    # With the whole demo.
    "tests/forelabel/test_demo.py::test_the_simulated_team",
    "tests/annotator/views/test_oversight.py::test_nothing_but_people_and_the_history_outlasts",
    "tests/annotator/actions/test_backups.py::test_every_row_survives",
    # The learner and the linker on real abstracts.
    "tests/preannotate/learning/test_obedience.py::test_on_real_abstracts",
    "tests/forelabel/cli/test_replay.py::test_on_real_abstracts",
    "tests/forelabel/cli/test_vocabularies.py::test_the_right_id_is_first",
    # In a browser, but for the main gestures.
    "tests/browser/",
)
NOT_LONG = ("tests/browser/test_workspace_gestures.py",)


def tries(in_full):
    """How many seeded examples or steps to try."""
    return in_full if FULL else max(2, in_full // 4)


def examples(in_full):
    """Decorates a property test that needs another number of examples than the usual."""
    return settings(max_examples=tries(in_full))


def share_of(corpus):
    """The documents of a public corpus to work on."""
    return corpus if FULL else corpus[::10]
