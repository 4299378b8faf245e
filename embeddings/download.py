"""Finding a model's files on disk, and having them fetched if they are not all there and whole."""

import json
import os
import re
from pathlib import Path

from embeddings.errors import ModelError, Notify
from embeddings.spec import DEFAULT_MODEL, MEANING_MODEL, ModelSpec
from embeddings.weights import is_whole

# The fast path reads these, and a download by another program may have left them out.
_TOKENIZERS = {DEFAULT_MODEL: "tokenizer.model", MEANING_MODEL: "sentencepiece.bpe.model"}
_SHARD = re.compile(r"-\d+-of-(\d+)\.")


def fetch(spec: ModelSpec, notify: Notify) -> Path:
    """The model's folder. If it is complete, that takes a millisecond and never touches the network."""
    folder = folder_of(spec)
    faulty = _faulty_files(spec, folder)
    if not faulty:
        return folder
    if spec.is_folder:
        raise ModelError("incomplete_folder", folder=folder, file=faulty[0])
    from embeddings import hub

    hub.download(spec, _cache(), notify)
    folder = folder_of(spec)
    if faulty := _faulty_files(spec, folder):
        raise ModelError("published_incomplete", model=spec.name, file=faulty[0])
    return folder


def fetch_text_config(folder: Path, notify: Notify) -> Path | None:
    """The folder with the configuration that an open_clip model's text tower takes from another repository.

    open_clip would ask the hub for it at every load. Raises `ValueError` if the model's own is unreadable.
    """
    own = json.loads((folder / "open_clip_config.json").read_text("utf-8"))
    name = own.get("model_cfg", {}).get("text_cfg", {}).get("hf_model_name")
    if not name:
        return None
    spec = ModelSpec(name)
    for place in (Path(name), folder_of(spec)):
        if (place / "config.json").is_file():
            return place
    from embeddings import hub

    hub.download(spec, _cache(), notify, only="config.json")
    return folder_of(spec)


def _faulty_files(spec: ModelSpec, folder: Path) -> list[str]:
    """The files that are missing or cut off."""
    home = _weights_folder(folder)
    prefix = "open_clip_*" if spec.backend == "open_clip" and not spec.is_folder else "*"
    for ending in ("safetensors", "bin", "pth"):
        if weights := sorted(path for path in home.glob(f"{prefix}.{ending}") if path.exists()):
            break
    else:
        weights = [home / "model.safetensors"]
    wanted = set(weights)
    if shard := _SHARD.search(weights[0].name):
        digits, count = len(shard[1]), int(shard[1])
        names = (_SHARD.sub(f"-{n:0{digits}}-of-{shard[1]}.", weights[0].name) for n in range(1, count + 1))
        wanted.update(home / name for name in names)
    if spec in _TOKENIZERS:
        wanted.add(folder / _TOKENIZERS[spec])
    return sorted(path.relative_to(folder).as_posix() for path in wanted if not is_whole(path))


def _weights_folder(folder: Path) -> Path:
    """sentence-transformers lists a model's parts, and may keep the network in a subfolder."""
    try:
        return folder / str(json.loads((folder / "modules.json").read_text("utf-8"))[0]["path"])
    except (OSError, ValueError, LookupError, TypeError):
        return folder  # If the list is there but damaged, the loader says so.


def folder_of(spec: ModelSpec) -> Path:
    """Where the model is, or would be."""
    if spec.is_folder:
        return Path(spec.name)
    # Reading the hub's documented cache layout saves importing its client at every start.
    revision = spec.revision or "main"
    repository = _cache() / f"models--{spec.name.replace('/', '--')}"
    reference = repository / "refs" / revision
    commit = reference.read_text().strip() if reference.is_file() else revision
    return repository / "snapshots" / commit


def _cache() -> Path:
    cache = os.environ.get("HF_HUB_CACHE") or os.environ.get("HUGGINGFACE_HUB_CACHE")
    home = os.environ.get("HF_HOME") or f"{os.environ.get('XDG_CACHE_HOME', '~/.cache')}/huggingface"
    return Path(os.path.expandvars(cache or f"{home}/hub")).expanduser()
