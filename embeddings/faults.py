"""Telling apart what goes wrong with a model: its libraries, its files, memory, or the device that runs it.

The libraries use the same few classes for all of these, so a fault is named by the step that it happens in.
"""

import errno
import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from embeddings.errors import ModelError, cause_of
from embeddings.spec import ModelSpec

# How torch, ONNX Runtime and Windows say it; none raises `MemoryError`.
_NO_MEMORY = re.compile("DefaultCPUAllocator|allocate memory|bad.alloc|paging file", re.IGNORECASE)


def importing() -> AbstractContextManager[None]:
    """A missing DLL is an `OSError`, and a torchvision built for another torch a `RuntimeError`."""
    return _naming("broken_library")


def reading(spec: ModelSpec, folder: Path) -> AbstractContextManager[None]:
    if spec.is_folder:
        return _naming("damaged_folder", folder=folder)
    return _naming("damaged", model=spec.name, folder=folder.parent.parent)


def running(device: str) -> AbstractContextManager[None]:
    return _naming("run_failed") if device == "cpu" else _naming("device_failed", device=device)


@contextmanager
def _naming(code: str, **values: object) -> Iterator[None]:
    try:
        yield
    except ModelError:
        raise
    except ImportError as error:  # Libraries also import as they go.
        raise ModelError("broken_library", cause=cause_of(error)) from error
    except PermissionError as error:
        raise ModelError("no_permission", cause=cause_of(error)) from error
    except Exception as error:
        short_of_memory = isinstance(error, MemoryError) or getattr(error, "errno", None) == errno.ENOMEM
        if short_of_memory or _NO_MEMORY.search(str(error)):
            raise ModelError("no_memory") from error
        raise ModelError(code, cause=cause_of(error), **values) from error
