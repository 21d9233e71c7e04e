"""Logs say where something went wrong, never what a document, a person or a secret link said."""

import logging
import re
import traceback
from typing import Any

from annotator.outages import is_outage

_SECRET_LINK = re.compile(r"(?<=/link/)[^/\s]+")


class DiscreetFormatter(logging.Formatter):
    """An exception's message may quote any value, so only its type and its frames are written."""

    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        record.exc_text = None  # another handler may have left its own
        return _SECRET_LINK.sub("…", super().format(record))

    def formatException(self, ei: Any) -> str:
        error: BaseException | None = ei[1]
        chain: list[BaseException] = []
        while error is not None and error not in chain:
            chain.append(error)
            error = error.__cause__ or error.__context__
        if is_outage(ei[1]):  # these come from the system, and say what the admin must mend
            cause = next(error for error in reversed(chain) if is_outage(error))
            return (getattr(cause, "strerror", "") or str(cause)).partition("\n")[0]
        return "\nwhich led to\n".join(
            "".join(traceback.format_tb(error.__traceback__)) + type(error).__name__ for error in reversed(chain)
        )
