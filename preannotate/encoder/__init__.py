"""A pretrained transformer, frozen, that gives a vector for each of the learner's tokens.

`files` says what a model's folder must hold, `hub` downloads one, `windows` cuts texts to the model's size, and `model`
runs it. Only `hub` and `model` need the extra `forelabel[encoder]`, and they are imported on use.
"""

from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from annotator.errors import InputError
from annotator.progress import ProgressCallback, no_progress
from preannotate.encoder import files
from preannotate.learner.tokens import Tokens

if TYPE_CHECKING:
    import numpy as np

Encode = Callable[[Sequence[Tokens]], list["np.ndarray"]]  # for each text, a row for each of its tokens


class Encoder(NamedTuple):
    encode: Encode
    revision: str  # the hub's commit, or a digest of a folder's files
    device: str
    name: str = ""  # on the hub, or its folder in full


def installed() -> bool:
    return all(map(find_spec, ("torch", "transformers", "huggingface_hub")))


def load(name: str, revision: str = "", report: ProgressCallback = no_progress) -> Encoder:
    """The model in this folder, or of this name on the Hugging Face hub, which is downloaded unless it is here already.

    With the `revision` of an earlier call it is the very same model, or an error. `report` is told of bytes.
    """
    if not installed():
        raise InputError(
            "an encoder needs PyTorch and Transformers, which are not installed. "
            'They come with the extra forelabel[encoder]: in a checkout, run `pip install ".[encoder]"`. '
            "On a team server, every worker needs it.",
            place=name,
        )
    if files.is_folder(name):
        folder = Path(name).expanduser()
        files.check_folder(folder, name)
        found, whole_name = files.digest(folder), str(folder.resolve())
        if revision not in ("", found):
            cause = "its files have changed since it was chosen. Put the earlier ones back, or choose it again."
            raise InputError(cause, place=name)
    else:
        from preannotate.encoder.hub import snapshot

        folder = snapshot(name, revision, report)
        found, whole_name = folder.name, name
    from preannotate.encoder.model import Model

    model = Model(folder, name)
    return Encoder(model.encode, found, model.device, whole_name)
