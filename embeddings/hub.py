"""Downloading from Hugging Face into its cache.

Files go straight into the snapshot's folder, as the hub's client stores them where there are no symbolic
links. Its own download would throw away a cut file, and link a damaged one back from its blobs.
"""

import hashlib
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import TypeVar

from filelock import FileLock, Timeout
from huggingface_hub import HfApi, errors, get_hf_file_metadata, hf_hub_url
from huggingface_hub.file_download import http_get
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

from embeddings.errors import ModelError, Notify, cause_of
from embeddings.spec import ModelSpec

# A file of the model itself or of one of its numbered parts, such as `0_CLIPModel`, but of no export.
_OWN_FILE = re.compile(r"(\d+_\w+/)?\w[\w.-]*")
_SMALL_FILES = (".json", ".txt", ".model")
# Repositories hold the same weights in several formats; the first that is there is enough.
_WEIGHTS = {
    "sentence-transformers": (r"model(-\d+-of-\d+)?\.safetensors", r"pytorch_model(-\d+-of-\d+)?\.bin"),
    "open_clip": (r"open_clip_model\.safetensors", r"open_clip_pytorch_model\.bin"),
}
_BUSY = (429, 500, 502, 503, 504)
_PAUSES = (2, 8, 30)
_LONGEST_PAUSE = 120
_PATIENCE = 30

T = TypeVar("T")


def download(spec: ModelSpec, repository: Path, notify: Notify, *, only: str | None = None) -> Path:
    """Complete the model's snapshot in `repository`, or `only` one file of it, and return its folder."""
    with _naming_faults(spec, repository):
        info = _patiently(
            notify,
            lambda: HfApi().model_info(
                spec.name, revision=spec.revision, files_metadata=True, timeout=_PATIENCE
            ),
        )
        commit = str(info.sha)
        sizes = {file.rfilename: file.size or 0 for file in info.siblings or []}
        wanted = [only] if only else _needed_files(list(sizes), spec)
        megabytes = round(sum(sizes.get(name, 0) for name in wanted) / 1e6)
        code = "downloading" if megabytes else "downloading_unknown_size"
        notify(code, {"model": spec.name, "megabytes": megabytes})
        folder = repository / "snapshots" / commit
        with _alone_in(repository, notify):
            for name in wanted:
                url = hf_hub_url(spec.name, name, revision=commit)
                _patiently(notify, lambda: _download_file(url, folder / name))  # noqa: B023
            if spec.revision != commit:
                reference = repository / "refs" / (spec.revision or "main")
                reference.parent.mkdir(parents=True, exist_ok=True)
                reference.write_text(commit)
        return folder


def _needed_files(names: list[str], spec: ModelSpec) -> list[str]:
    """The first part's weights come last, so that having them means having everything."""
    own = [PurePosixPath(name) for name in names if _OWN_FILE.fullmatch(name)]
    weights: list[PurePosixPath] = []
    for part in sorted({path.parent for path in own}, key=lambda part: part.parts, reverse=True):
        for pattern in _WEIGHTS[spec.backend]:
            if found := [path for path in own if path.parent == part and re.fullmatch(pattern, path.name)]:
                weights += found
                break
    if not weights:
        raise ModelError("no_weights", model=spec.name)
    return [str(path) for path in [*(path for path in own if path.suffix in _SMALL_FILES), *weights]]


def _download_file(url: str, path: Path) -> None:
    """Go on from what an earlier try left. The file gets its name only once it is whole."""
    published = get_hf_file_metadata(url, timeout=_PATIENCE)
    if path.is_file() and path.stat().st_size == published.size and _has_checksum(path, published.etag):
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{path.name}.partial")
    with partial.open("ab") as file:
        if file.tell() > (published.size or 0):
            file.truncate(0)
            file.seek(0)
        http_get(
            url,
            file,
            resume_size=file.tell(),
            headers=build_hf_headers(),
            expected_size=published.size,
            displayed_filename=path.name,
        )
    if not _has_checksum(partial, published.etag):
        partial.unlink()
        raise ModelError("garbled", file=path.name)
    partial.replace(path)


def _has_checksum(path: Path, etag: str | None) -> bool:
    """A large file's ETag is its SHA-256. Other ETags prove nothing here."""
    if not re.fullmatch("[0-9a-f]{64}", etag or ""):
        return True
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == etag


def _patiently(notify: Notify, ask: Callable[[], T]) -> T:
    for pause in _PAUSES:
        try:
            return ask()
        except errors.HfHubHTTPError as error:
            asked_for = error.response.headers.get("Retry-After", "")
            seconds = int(asked_for) if asked_for.isdecimal() else pause
            if error.response.status_code not in _BUSY or seconds > _LONGEST_PAUSE:
                raise
        notify("hub_busy", {"seconds": seconds})
        time.sleep(seconds)
    return ask()


@contextmanager
def _alone_in(repository: Path, notify: Notify) -> Iterator[None]:
    (repository / "wordjudge").mkdir(parents=True, exist_ok=True)
    lock = FileLock(repository / "wordjudge" / "download.lock")
    try:
        held = lock.acquire(timeout=1)
    except Timeout:
        notify("other_download", {})
        held = lock.acquire()
    with held:
        yield


@contextmanager
def _naming_faults(spec: ModelSpec, repository: Path) -> Iterator[None]:
    try:
        yield
    except ModelError:
        raise
    except errors.OfflineModeIsEnabled as error:
        raise ModelError("offline_mode", model=spec.name) from error
    except errors.GatedRepoError as error:
        raise ModelError("gated", model=spec.name) from error
    except errors.RevisionNotFoundError as error:
        raise ModelError("no_such_revision", model=spec.name, revision=spec.revision) from error
    except (errors.RepositoryNotFoundError, errors.HFValidationError) as error:
        raise ModelError("no_such_model", model=spec.name) from error
    except errors.HfHubHTTPError as error:
        status = error.response.status_code
        if status == 401:  # What the hub says of a private model and of a mistyped one alike.
            raise ModelError("no_such_model", model=spec.name) from error
        raise ModelError(
            "hub_down" if status in _BUSY else "refused", model=spec.name, status=status
        ) from error
    except Exception as error:  # The network's faults have the classes of whichever client the hub uses.
        if isinstance(error, OSError) and error.errno and not isinstance(error, ConnectionError):
            raise ModelError("cannot_store", folder=repository, cause=error.strerror) from error
        raise ModelError("offline", model=spec.name, cause=cause_of(error)) from error
