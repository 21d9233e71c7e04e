"""Keeps libraries from loading packages for features that we do not use.

Django, DRF and truststore each take whatever they find installed, and spaCy brings much along. That would cost a fifth
of a start, and memory in every process.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def as_if_not_installed(*packages: str) -> Iterator[None]:
    """In here, importing these fails unless they are loaded already. Only for a process that has one thread so far."""
    hidden: dict[str, Any] = {name: None for name in packages if name not in sys.modules}
    sys.modules.update(hidden)
    try:
        yield
    finally:
        for name in hidden:
            del sys.modules[name]
