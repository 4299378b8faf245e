"""Finding a model's files on disk, and fetching them the first time."""

import os
from pathlib import Path

from embeddings.errors import ModelError, Notice, Notify
from embeddings.spec import ModelSpec
from embeddings.weights import Weights

# Repositories hold the same weights in several formats; one is enough.
_SMALL_FILES = (".json", ".txt", ".model")


def local_folder(spec: ModelSpec) -> Path | None:
    """The model's folder if its files are all here. Never touches the network."""
    if spec.is_folder:
        return Path(spec.name)
    # Reading the hub's documented cache layout saves importing its client at every start.
    repository = _hub_cache() / f"models--{spec.name.replace('/', '--')}"
    revision = spec.revision or "main"
    reference = repository / "refs" / revision
    folder = repository / "snapshots" / (reference.read_text().strip() if reference.is_file() else revision)
    has_weights = any(
        path.exists() for ending in ("safetensors", "bin") for path in folder.glob(f"*.{ending}")
    )
    return folder if has_weights else None


def fetch(spec: ModelSpec, notify: Notify) -> Path:
    """The model's folder, downloaded with a progress bar if need be."""
    if folder := local_folder(spec):
        return folder
    from huggingface_hub import HfApi, hf_hub_download

    try:
        info = HfApi().model_info(spec.name, revision=spec.revision, files_metadata=True, timeout=30)
        sizes = {file.rfilename: file.size or 0 for file in info.siblings or []}
        wanted = _needed_files(list(sizes), spec)
        megabytes = sum(sizes[name] for name in wanted) / 1e6
        code = "downloading" if megabytes else "downloading_unknown_size"
        notify(Notice(code, model=spec.name, megabytes=round(megabytes)))
        for name in wanted:
            hf_hub_download(spec.name, name, revision=spec.revision)
    except Exception as error:  # The hub raises its own errors, httpx's and OSError.
        raise ModelError("offline", model=spec.name, cause=type(error).__name__) from error
    if folder := local_folder(spec):
        return folder
    raise ModelError("no_weights", model=spec.name)


def check_files(spec: ModelSpec, folder: Path) -> None:
    """Catch a cut-off file in a millisecond, instead of in the middle of a game."""
    for path in folder.glob("*.safetensors"):
        try:
            Weights(path)
        except (OSError, ValueError) as error:
            if spec.is_folder:
                raise ModelError("incomplete_folder", folder=folder, file=path.name) from error
            raise damaged(spec, folder, path.name) from error


def damaged(spec: ModelSpec, folder: Path, cause: str) -> ModelError:
    if spec.is_folder:
        return ModelError("damaged_folder", folder=folder, cause=cause)
    return ModelError("damaged", model=spec.name, folder=folder.parent.parent, cause=cause)


def _needed_files(names: list[str], spec: ModelSpec) -> list[str]:
    """Weights come last, so that having them means having everything."""
    own = [name for name in names if name.startswith("open_clip_") == (spec.backend == "open_clip")]
    weights = [name for name in own if name.endswith(".safetensors")] or [
        name for name in own if name.endswith(".bin") and "pytorch_model" in name
    ]
    return [name for name in names if name.endswith(_SMALL_FILES)] + weights


def _hub_cache() -> Path:
    if folder := os.environ.get("HF_HUB_CACHE") or os.environ.get("HUGGINGFACE_HUB_CACHE"):
        return Path(os.path.expandvars(folder)).expanduser()
    home = os.environ.get("HF_HOME") or f"{os.environ.get('XDG_CACHE_HOME', '~/.cache')}/huggingface"
    return Path(os.path.expandvars(home)).expanduser() / "hub"
