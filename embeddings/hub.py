"""Downloading with Hugging Face's client, which locks, waits out rate limits and resumes by itself.

It is told which files to fetch. It would not check their content, or go on without a token that has expired.
"""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath

from huggingface_hub import HfApi, RepoFile, errors, get_session

from embeddings.errors import ModelError, Notify, cause_of
from embeddings.spec import ModelSpec
from embeddings.weights import is_whole

# A file of the model itself or of one of its numbered parts, such as `0_CLIPModel`, but of no export.
_OWN_FILE = re.compile(r"(\d+_\w+/)?\w[\w.-]*")
_FIRST_ANSWER_SECONDS = 15
_SMALL_FILES = (".json", ".txt", ".model")
# Repositories hold the same weights in several formats; the first that is there is enough.
_WEIGHTS = {
    "sentence-transformers": (r"model(-\d+-of-\d+)?\.safetensors", r"pytorch_model(-\d+-of-\d+)?\.bin"),
    "open_clip": (r"open_clip_model\.safetensors", r"open_clip_pytorch_model\.bin"),
}


def download(spec: ModelSpec, cache: Path, notify: Notify, *, only: str | None = None) -> None:
    """Complete the model in the hub's `cache`, or `only` one file of it."""
    with _naming_faults(spec, cache):
        hub = HfApi()
        # Any answer will do. With no network, the client's own requests would be retried for 23 seconds.
        get_session().head(hub.endpoint, timeout=_FIRST_ANSWER_SECONDS, follow_redirects=False)
        try:
            _download(hub, spec, cache, notify, only)
        except errors.HfHubHTTPError as error:
            if error.response.status_code != 401 or "Authorization" not in error.response.request.headers:
                raise
            notify("stale_token", {})
            _download(HfApi(token=False), spec, cache, notify, only)


def _download(hub: HfApi, spec: ModelSpec, cache: Path, notify: Notify, only: str | None) -> None:
    listed = hub.list_repo_tree(spec.name, revision=spec.revision, recursive=True)
    files = {each.path: each for each in listed if isinstance(each, RepoFile)}
    wanted = [only] if only else _needed_files(list(files), spec)
    megabytes = round(sum(files[name].size for name in wanted if name in files) / 1e6)
    code = "downloading" if megabytes else "downloading_unknown_size"
    notify(code, {"model": spec.name, "megabytes": megabytes})
    get = partial(hub.hf_hub_download, spec.name, revision=spec.revision, cache_dir=cache)
    for name in wanted:
        if not _keep_if_sound(Path(get(name)), files[name]):
            notify("cut_file", {"model": spec.name, "file": name})
            if not _keep_if_sound(Path(get(name, force_download=True)), files[name]):
                raise ModelError("garbled", model=spec.name, file=name)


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


def _keep_if_sound(path: Path, published: RepoFile) -> bool:
    """The listing has a large file's SHA-256. An ETag proves nothing, because a mirror makes its own."""
    sound = is_whole(path)
    if sound and published.lfs:
        with path.open("rb") as file:
            sound = hashlib.file_digest(file, "sha256").hexdigest() == published.lfs.sha256
    if not sound:
        path.unlink(missing_ok=True)
    return sound


@contextmanager
def _naming_faults(spec: ModelSpec, cache: Path) -> Iterator[None]:
    try:
        yield
    except ModelError:
        raise
    except Exception as error:  # The network's faults have the classes of whichever client the hub uses.
        # The client wraps what kept it from a file in one of these.
        wrapped = error.__cause__ if isinstance(error, ValueError | errors.LocalEntryNotFoundError) else None
        raise _named(wrapped or error, spec, cache) from error


def _named(error: BaseException, spec: ModelSpec, cache: Path) -> ModelError:
    match error:
        case errors.OfflineModeIsEnabled():
            return ModelError("offline_mode", model=spec.name)
        case errors.GatedRepoError():
            return ModelError("gated", model=spec.name)
        case errors.RevisionNotFoundError():
            return ModelError("no_such_revision", model=spec.name, revision=spec.revision)
        case errors.RepositoryNotFoundError() | errors.HFValidationError():
            return ModelError("no_such_model", model=spec.name)
        case errors.HfHubHTTPError() if error.response.status_code == 401:  # Private, or mistyped.
            return ModelError("no_such_model", model=spec.name)
        case errors.HfHubHTTPError():
            status = error.response.status_code
            code = "hub_down" if status == 429 or status >= 500 else "refused"
            return ModelError(code, model=spec.name, status=status)
        case OSError() if error.errno and not isinstance(error, ConnectionError):
            return ModelError("cannot_store", folder=cache, cause=error.strerror)
    return ModelError("offline", model=spec.name, cause=cause_of(error))
