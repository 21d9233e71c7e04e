"""How much a test tries: enough to catch a slip, or with `make test FULL=1`, as in CI, all of it."""

import os

from hypothesis import settings

FULL = bool(os.environ.get("FORELABEL_TEST_FULL"))


def tries(in_full):
    """How many seeded examples or steps to try."""
    return in_full if FULL else max(2, in_full // 4)


def examples(in_full):
    """Decorates a property test that needs another number of examples than the usual."""
    return settings(max_examples=tries(in_full))


def share_of(corpus):
    """The documents of a public corpus to work on."""
    return corpus if FULL else corpus[::10]
