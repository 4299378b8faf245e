"""Finding a model's files on disk, and fetching them the first time."""

import json
import os
from collections.abc import Callable
from pathlib import Path

from embeddings.errors import ModelError
from embeddings.spec import ModelSpec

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


def fetch(spec: ModelSpec, notify: Callable[[str], None]) -> Path:
    """The model's folder, downloaded with a progress bar if need be."""
    if folder := local_folder(spec):
        return folder
    from huggingface_hub import HfApi, hf_hub_download

    try:
        info = HfApi().model_info(spec.name, revision=spec.revision, files_metadata=True, timeout=30)
        sizes = {file.rfilename: file.size or 0 for file in info.siblings or []}
        wanted = _needed_files(list(sizes), spec)
        megabytes = sum(sizes[name] for name in wanted) / 1e6
        size = f"{megabytes:,.0f} MB" if megabytes else "size unknown"
        notify(f"Downloading {spec.name} ({size}). This happens once; afterwards no network is needed.")
        for name in wanted:
            hf_hub_download(spec.name, name, revision=spec.revision)
    except Exception as error:  # The hub raises its own errors, httpx's and OSError.
        raise ModelError(
            f"The model {spec.name} is not on this machine and could not be downloaded "
            f"({type(error).__name__}); check its name, the network and the free disk space, then try again."
        ) from error
    if folder := local_folder(spec):
        return folder
    raise ModelError(f"{spec.name} holds no PyTorch weights; choose a CLIP-style model.")


def check_files(spec: ModelSpec, folder: Path) -> None:
    """Catch a cut-off file in a millisecond, instead of in the middle of a game."""
    for path in folder.glob("*.safetensors"):
        try:
            with path.open("rb") as file:
                header_size = int.from_bytes(file.read(8), "little")
                header = json.loads(file.read(min(header_size, 2**24)))
            end = max(entry["data_offsets"][1] for entry in header.values() if "data_offsets" in entry)
            whole = path.stat().st_size == 8 + header_size + end
        except (OSError, ValueError, AttributeError, TypeError):
            whole = False
        if not whole:
            raise damaged(spec, folder, f"{path.name} is incomplete")


def damaged(spec: ModelSpec, folder: Path, cause: str) -> ModelError:
    if spec.is_folder:
        return ModelError(f"The model in {folder} cannot be loaded ({cause}); copy it there again.")
    return ModelError(
        f"The model {spec.name} cannot be loaded ({cause}); delete {folder.parent.parent} "
        "and it will be downloaded again."
    )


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
