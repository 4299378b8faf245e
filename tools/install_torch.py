"""Chooses PyTorch's build on Linux, where the default one brings gigabytes of GPU libraries.

    python tools/install_torch.py [cpu|gpu]

It installs the CPU build, or leaves the default one to the install that follows. With no argument, a default
build that is already there stays. `TORCH_INDEX` names a mirror of the CPU builds. It runs before anything
is installed, so it keeps to the standard library; messages are in both languages.
"""

import os
import subprocess
import sys
import threading
from contextlib import suppress
from http.client import HTTPException
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from urllib.request import urlopen

CPU_INDEX = "https://download.pytorch.org/whl/cpu"
CONSTRAINTS = Path(__file__).parent.parent / "constraints.txt"
PACKAGES = ("torch", "torchvision")
SECONDS_TO_ANSWER = 8

UNREACHABLE = """\
PyTorch's small CPU build cannot be reached at {index}.
Malá verzia PyTorchu pre procesor je na adrese {index} nedostupná."""
TAKING_THE_DEFAULT = """\
Taking the default build, which is about 5 GB larger and works the same.
Inštaluje sa predvolená verzia, ktorá je asi o 5 GB väčšia a funguje rovnako."""
TRY_AGAIN = """\
Try again later, or leave out TORCH=cpu to take the default build.
Skúste to neskôr, alebo vynechajte TORCH=cpu a nainštaluje sa predvolená verzia."""
UNKNOWN_BUILD = """\
TORCH is cpu or gpu, not {wanted}.
TORCH môže byť cpu alebo gpu, nie {wanted}."""


def choose_build(wanted: str, index: str) -> None:
    installed = _installed_version("torch")
    has_cpu_build = installed.endswith("+cpu")
    if wanted == "gpu":
        if has_cpu_build:
            # To pip, it is the version that is asked for.
            _pip("uninstall", "--yes", *PACKAGES)
        return
    if has_cpu_build and _are_locked():
        return
    if installed and not has_cpu_build and not wanted:
        return
    if _answers(index):
        # Without their dependencies, which come from the usual index afterwards.
        _pip("install", "--upgrade", "--no-deps", f"--constraint={CONSTRAINTS}", "-i", index, *PACKAGES)
        return
    print(UNREACHABLE.format(index=index), TRY_AGAIN if wanted else TAKING_THE_DEFAULT, sep="\n", flush=True)
    if wanted:
        sys.exit(1)


def _installed_version(package: str) -> str:
    try:
        return version(package)
    except PackageNotFoundError:
        return ""


def _are_locked() -> bool:
    locked = CONSTRAINTS.read_text("utf-8").split()
    return all(f"{name}=={_installed_version(name).partition('+')[0]}" in locked for name in PACKAGES)


def _answers(index: str) -> bool:
    """Asked in a thread: a socket's timeout covers neither the name's look-up nor all its addresses."""
    answered = threading.Event()

    def ask() -> None:
        with suppress(OSError, ValueError, HTTPException), urlopen(f"{index}/torch/") as page:
            # A school's filter may answer with a page of its own.
            if b".whl" in page.read(100_000):
                answered.set()

    asking = threading.Thread(target=ask, daemon=True)
    asking.start()
    asking.join(SECONDS_TO_ANSWER)
    return answered.is_set()


def _pip(*arguments: str) -> None:
    if status := subprocess.call([sys.executable, "-m", "pip", *arguments]):
        sys.exit(status)


def main() -> None:
    wanted = "".join(sys.argv[1:])
    if wanted not in ("", "cpu", "gpu"):
        sys.exit(UNKNOWN_BUILD.format(wanted=wanted))
    if sys.platform == "linux":
        choose_build(wanted, (os.environ.get("TORCH_INDEX") or CPU_INDEX).rstrip("/"))


if __name__ == "__main__":
    main()
