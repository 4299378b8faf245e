"""Which model a name or a folder means."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from embeddings.errors import ModelError

OPEN_CLIP_PREFIX = "open_clip:"


@dataclass(frozen=True)
class ModelSpec:
    name: str
    revision: str | None = None
    backend: Literal["sentence-transformers", "open_clip"] = "sentence-transformers"
    is_folder: bool = False

    @property
    def short_name(self) -> str:
        return Path(self.name).name

    @cached_property
    def key(self) -> str:
        """Names this model's vectors. A folder's key changes when a file in it does."""
        if not self.is_folder:
            prefix = OPEN_CLIP_PREFIX if self.backend == "open_clip" else ""
            return prefix + self.name + (f"@{self.revision[:12]}" if self.revision else "")
        folder = Path(self.name)
        digest = hashlib.sha256()
        for path in sorted(path for path in folder.rglob("*") if path.is_file()):
            status = path.stat()
            digest.update(f"{path.relative_to(folder)}|{status.st_size}|{status.st_mtime_ns}".encode())
        return f"{folder.name}@{digest.hexdigest()[:12]}"


DEFAULT_MODEL = ModelSpec("google/siglip2-base-patch16-224", "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2")
MEANING_MODEL = ModelSpec(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
)


def parse_model(text: str | None) -> ModelSpec:
    """Read a folder, `owner/name[@revision]`, or `open_clip:owner/name[@revision]`."""
    if not text or text in (DEFAULT_MODEL.name, f"{DEFAULT_MODEL.name}@{DEFAULT_MODEL.revision}"):
        return DEFAULT_MODEL
    name = text.removeprefix(OPEN_CLIP_PREFIX)
    wants_open_clip = name != text
    folder = Path(name).expanduser()
    if folder.is_dir():
        wants_open_clip |= (folder / "open_clip_config.json").exists()
        backend: Literal["sentence-transformers", "open_clip"]
        backend = "open_clip" if wants_open_clip else "sentence-transformers"
        return ModelSpec(str(folder.resolve()), backend=backend, is_folder=True)
    if name.count("/") != 1 or name.startswith((".", "/", "~")):
        raise ModelError("no_such_folder", name=name, example=DEFAULT_MODEL.name)
    name, _, revision = name.partition("@")
    return ModelSpec(name, revision or None, "open_clip" if wants_open_clip else "sentence-transformers")
