"""What a preset gives a new project. The presets themselves are in `preannotate/presets/`."""

from msgspec import Struct

from annotator.text.label import Label
from annotator.text.scheme import Scheme


class Lookup(Struct, frozen=True):
    """A link that looks the selected phrase up elsewhere. `{}` in the address stands for the phrase."""

    name: str
    url: str


class Preset(Struct, frozen=True, forbid_unknown_fields=True):
    """What a new project starts from."""

    title: str
    description: str
    language: str
    labels: tuple[Label, ...]
    lookups: tuple[Lookup, ...] = ()
    guidelines: str = ""
    published_condition: str = "assisted"  # how batches start when the project re-runs the study as published

    @property
    def scheme(self) -> Scheme:
        return Scheme(self.labels)
