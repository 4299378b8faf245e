"""Making each network once, and keeping it beside the model that it is made from."""

import errno
import os
import shutil
from pathlib import Path

from embeddings import faults
from embeddings.errors import Notify, cause_of
from embeddings.spec import DEFAULT_MODEL, MEANING_MODEL, ModelSpec

FORMAT = 2
# Each is a function of `networks`.
NETWORKS = {DEFAULT_MODEL: ("captions", "long_captions", "pictures"), MEANING_MODEL: ("meanings",)}
_LONGEST_WAIT = 120
_LARGEST_FILE = 120_000_000


class NetworkFiles:
    """A file appears whole or not at all, whoever else is making it and however its maker ends.

    If the model's own folder cannot be written the files go to `spare_folder`, and failing that nowhere.
    """

    def __init__(self, spec: ModelSpec, model_folder: Path, spare_folder: Path, notify: Notify) -> None:
        self._spec = spec
        self._model_folder = model_folder
        self._folders = (model_folder.parent.parent / "wordjudge", spare_folder)
        self._notify = notify
        self._told: set[str] = set()

    def make_all(self) -> None:
        """Where nothing can be kept, a network is left until it is needed."""
        for name in NETWORKS[self._spec]:
            self._kept(name)

    def get(self, name: str) -> Path | bytes:
        return self._kept(name) or self._written_out(name)

    def replace(self, name: str, damaged: Path) -> Path | bytes:
        self._notify("network_damaged", {"path": damaged})
        return self._make(name, damaged) or self._written_out(name)

    def _kept(self, name: str) -> Path | None:
        readable = [path for path in self._paths(name) if os.access(path, os.R_OK)]
        return readable[0] if readable else self._make(name)

    def _paths(self, name: str) -> list[Path]:
        return [folder / f"{name}-{FORMAT}-{self._model_folder.name[:12]}.onnx" for folder in self._folders]

    def _make(self, name: str, damaged: Path | None = None) -> Path | None:
        for path, fault in zip(self._paths(name), ("kept_elsewhere", "not_kept"), strict=True):
            try:
                self._write(name, path, anew=path == damaged)
            except OSError as error:
                self._tell_once(fault, folder=path.parent, spare=self._folders[1], cause=cause_of(error))
            else:
                return path
        return None

    def _write(self, name: str, path: Path, *, anew: bool) -> None:
        if path.is_file() and not anew:
            return
        from filelock import FileLock

        path.parent.mkdir(parents=True, exist_ok=True)
        # Found out only after the work, a full disk would cost it at every start.
        if shutil.disk_usage(path.parent).free < _LARGEST_FILE:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        lock = FileLock(path.with_suffix(".lock"), timeout=_LONGEST_WAIT)
        partial = path.with_suffix(".partial")
        # The system frees the lock of a process that dies, and the next one overwrites what it left.
        with lock:
            if path.is_file() and not anew:
                return
            try:
                with partial.open("wb") as file:
                    file.write(self._written_out(name))
                    file.flush()
                    os.fsync(file.fileno())
                partial.replace(path)
            finally:
                partial.unlink(missing_ok=True)

    def _written_out(self, name: str) -> bytes:
        self._tell_once("preparing", model=self._spec.short_name)
        with faults.importing():
            from embeddings.fast import networks
        with faults.reading(self._spec, self._model_folder):
            return getattr(networks, name)(self._model_folder)  # type: ignore[no-any-return]

    def _tell_once(self, code: str, **values: object) -> None:
        if code not in self._told:
            self._told.add(code)
            self._notify(code, values)
