"""Downloads a model into Hugging Face's usual cache. One that is there is used without any request."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import huggingface_hub as hub
from huggingface_hub import constants, errors
from huggingface_hub.file_download import repo_folder_name
from tqdm import tqdm

from annotator.errors import InputError
from annotator.progress import ProgressCallback
from preannotate.encoder import files
from preannotate.encoder.model import encoder_config

CONVERTER = "SFconvertbot"  # Hugging Face's own account, which offers older weights as safetensors in a pull request


def snapshot(name: str, revision: str, report: ProgressCallback) -> Path:
    """The folder of the model's files, which is named after their commit."""
    with _explained(name):
        return _cached(name, revision) or _download(name, revision, report)


def _cached(name: str, revision: str) -> Path | None:
    snapshots = Path(constants.HF_HUB_CACHE, repo_folder_name(repo_id=name, repo_type="model"), "snapshots")
    for folder in sorted(snapshots.glob(revision or "*"), key=lambda path: -path.stat().st_mtime):
        with suppress(InputError):
            files.check_folder(folder, name)
            return folder
    return None


def _download(name: str, revision: str, report: ProgressCallback) -> Path:
    commit, names = _listing(name, revision or None)
    if not revision and not files.has_weights(names) and (converted := _conversion(name)):
        commit, names = _listing(name, converted)
    wanted = files.needed(names, name)
    sizes = [hub.get_hf_file_metadata(hub.hf_hub_url(name, one, revision=commit)).size or 0 for one in wanted]
    for number, one in enumerate(wanted):
        bar = _bar(report, before=sum(sizes[:number]), total=sum(sizes))
        folder = Path(hub.hf_hub_download(name, one, revision=commit, tqdm_class=bar)).parent
        if one == files.CONFIG:
            encoder_config(folder, name)  # a model of the wrong kind is refused before its weights are fetched
    files.check_folder(folder, name)
    return folder


def _listing(name: str, revision: str | None) -> tuple[str, list[str]]:
    info = hub.HfApi().model_info(name, revision=revision, timeout=constants.HF_HUB_ETAG_TIMEOUT)
    return str(info.sha), [file.rfilename for file in info.siblings or ()]


def _conversion(name: str) -> str | None:
    """The pull request in which the hub itself has converted the weights, if there is one."""
    with suppress(errors.HfHubHTTPError):  # discussions can be switched off
        for one in hub.HfApi().get_repo_discussions(name, author=CONVERTER, discussion_type="pull_request"):
            if one.author == CONVERTER and one.status == "open":
                return one.git_reference
    return None


def _bar(report: ProgressCallback, before: int, total: int) -> type[tqdm]:
    """The hub's client tells its progress only to a progress bar, so this one passes it on and draws nothing."""

    class Bar(tqdm):
        furthest = 0  # a file may have two bars, for what was received and for what was written

        def __init__(self, **options: Any) -> None:
            super().__init__(initial=options.get("initial", 0), total=options.get("total"), disable=True)

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            Bar.furthest = max(Bar.furthest, int(self.n))
            report(min(before + Bar.furthest, total), total)

    return Bar


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except errors.GatedRepoError:
        cause = "its authors ask you to accept their terms. Do so on huggingface.co, and set HF_TOKEN to your token."
    except (errors.RepositoryNotFoundError, errors.HFValidationError):
        cause = (
            "there is no such folder, and Hugging Face has no model of this name. For a private model, set HF_TOKEN."
        )
    except errors.RevisionNotFoundError:
        cause = "Hugging Face no longer has the version of it that was chosen."
    except errors.HfHubHTTPError as error:
        cause = (
            f"Hugging Face, or a proxy on the way, refused the download (HTTP {error.response.status_code}). "
            "Check the name, or download the model elsewhere and give its folder."
        )
    except (errors.HTTPError, errors.LocalEntryNotFoundError, ConnectionError):
        cause = (
            "it is not on this machine yet, and Hugging Face cannot be reached. "
            "Check the network, or download the model elsewhere and give its folder."
        )
    except OSError as error:
        cause = f"it could not be saved in {constants.HF_HUB_CACHE}: {error.strerror or error}."
    else:
        return
    raise InputError(cause, place=name)
