"""Says at once why wordjudge cannot be installed with this Python, before anything is downloaded.

`make` runs it with whatever Python it finds, so it keeps to old syntax and the standard library.
Messages are in both languages, because nobody has chosen one yet.
"""

import platform
import sys

OLDEST_PYTHON = (3, 11)
NEWEST_PYTHON = (3, 14)
OLDEST_MACOS = (14, 0)
OLDEST_GLIBC = (2, 28)

OBSTACLES = {
    "python": (
        "wordjudge needs Python 3.11 to 3.14. Name one, as in: make play PYTHON=python3.13",
        "Or use the README's uv line, which brings its own.",
        "wordjudge potrebuje Python 3.11 až 3.14. Zadajte ho, napríklad: make play PYTHON=python3.13",
        "Alebo použite príkaz uv z README, ktorý si Python stiahne sám.",
    ),
    "intel_mac": (
        "wordjudge cannot run on an Intel Mac, or with an Intel build of Python: PyTorch is not made for it.",
        "wordjudge nebeží na Macu s procesorom Intel ani s Pythonom pre Intel: PyTorch preň neexistuje.",
    ),
    "old_macos": (
        "wordjudge needs macOS 14 or newer: ONNX Runtime is not made for older ones.",
        "wordjudge potrebuje macOS 14 alebo novší: ONNX Runtime pre staršie neexistuje.",
    ),
    "windows_on_arm": (
        "wordjudge cannot run on Windows on ARM: PyTorch is not made for it.",
        "wordjudge nebeží vo Windowse s procesorom ARM: PyTorch preň neexistuje.",
    ),
    "windows": (
        "On Windows, install wordjudge with the README's uv line, not with make.",
        "Vo Windowse nainštalujte wordjudge príkazom uv z README, nie cez make.",
    ),
    "other_system": (
        "Apart from Windows and macOS, wordjudge needs Linux on x86-64 or ARM64, with glibc 2.28 or newer.",
        "Mimo Windowsu a macOS potrebuje wordjudge Linux na x86-64 alebo ARM64 s glibc 2.28 alebo novšou.",
    ),
}


def obstacle() -> str:
    """A key of `OBSTACLES`, or nothing. The computer comes first, since no other Python would mend it."""
    system = platform.system()
    machine = platform.machine()
    if system == "Windows":
        return "windows_on_arm" if machine == "ARM64" else "windows"
    if system == "Darwin":
        if machine != "arm64":
            return "intel_mac"
        if _numbers(platform.mac_ver()[0]) < OLDEST_MACOS:
            return "old_macos"
    else:
        library, release = platform.libc_ver()
        if machine not in ("x86_64", "aarch64") or library != "glibc" or _numbers(release) < OLDEST_GLIBC:
            return "other_system"
    return "" if OLDEST_PYTHON <= _numbers(platform.python_version()) <= NEWEST_PYTHON else "python"


def _numbers(version: str) -> "tuple[int, ...]":
    return tuple(int(part or 0) for part in (version + ".0").split(".")[:2])


if __name__ == "__main__":
    sys.exit("\n".join(OBSTACLES.get(obstacle(), ())) or None)
