"""What happens when a file brings a rule or a dictionary under a name that is in use."""

from collections.abc import Sequence

from django.db import models
from django.utils.text import get_text_list

from annotator.errors import InputError

MOST_NAMED = 5


class SameName(models.TextChoices):
    REFUSE = "refuse", "Stop, and tell me"
    REPLACE = "replace", "Replace the one that is here"
    KEEP_BOTH = "keep-both", "Keep both"


class NamesInUse(InputError):
    """Refuses a file until the lead has chosen whether to replace or to keep both."""

    def __init__(self, names: Sequence[str]) -> None:
        named = [f"“{name}”" for name in names[:MOST_NAMED]]
        named += [f"{len(names) - MOST_NAMED:,} more"] * (len(names) > MOST_NAMED)
        differs = "differs" if len(names) == 1 else "differ"
        super().__init__(
            f"Nothing was changed: the project already has {get_text_list(named, 'and')}, which {differs} from what"
            " is in the file. Choose whether to replace or to keep both.",
            field="same_name",
        )
        self.names = list(names)
