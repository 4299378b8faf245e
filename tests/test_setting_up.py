"""What `make` and the Dockerfile do before they install wordjudge. PyTorch's index is a local stand-in."""

import os
import platform
import re
import shutil
import socket
import subprocess
import sys
import threading
import tomllib
import venv
import zipfile
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pip
import pytest
from packaging.specifiers import SpecifierSet

from tools import check_platform, install_torch

ROOT = Path(__file__).parent.parent
LOCKED = dict(re.findall(r"^(torch\w*)==(\S+)", (ROOT / "constraints.txt").read_text("utf-8"), re.MULTILINE))
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has two builds")


def pretend(monkeypatch, system, machine, release, python):
    monkeypatch.setattr(platform, "system", lambda: system)
    monkeypatch.setattr(platform, "machine", lambda: machine)
    monkeypatch.setattr(platform, "mac_ver", lambda: (release,))
    monkeypatch.setattr(platform, "libc_ver", lambda: ("glibc" if release else "", release))
    monkeypatch.setattr(platform, "python_version", lambda: python)


@pytest.mark.parametrize(
    "system, machine, release, python, expected",
    [
        ("Linux", "x86_64", "2.28", "3.11.0", ""),
        ("Linux", "aarch64", "2.41", "3.14.2", ""),
        ("Linux", "x86_64", "2.41", "3.15.0rc1", "python"),
        ("Linux", "x86_64", "2.9", "3.12.1", "other_system"),
        ("Linux", "x86_64", "", "3.12.1", "other_system"),
        ("Linux", "armv7l", "2.36", "3.11.2", "other_system"),
        ("Darwin", "arm64", "14", "3.13.1", ""),
        ("Darwin", "arm64", "26.1", "3.9.6", "python"),
        ("Darwin", "arm64", "13.7.1", "3.9.6", "old_macos"),
        ("Darwin", "x86_64", "15.1", "3.13.1", "intel_mac"),
        ("Windows", "ARM64", "", "3.13.1", "windows_on_arm"),
        ("Windows", "AMD64", "", "3.13.1", "windows"),
    ],
)
def test_where_it_cannot_run(monkeypatch, system, machine, release, python, expected):
    pretend(monkeypatch, system, machine, release, python)
    assert check_platform.obstacle() == expected
    assert expected in {"", *check_platform.OBSTACLES}


def test_the_check_and_the_readme_take_the_pythons_that_the_package_does(monkeypatch):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    allowed = SpecifierSet(project["requires-python"])
    for python in (f"3.{minor}.0" for minor in range(8, 20)):
        pretend(monkeypatch, "Linux", "x86_64", "2.36", python)
        assert (check_platform.obstacle() == "") == (python in allowed), python
    assert (
        re.search(r"uv tool install .*--python (\S+)", (ROOT / "README.md").read_text("utf-8"))[1] in allowed
    )


def add_distribution(write, name, version):
    folder = f"{name}-{version}.dist-info"
    write(f"{folder}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n")
    write(f"{folder}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
    write(f"{folder}/RECORD", "".join(f"{folder}/{file},,\n" for file in ("METADATA", "WHEEL", "RECORD")))


@contextmanager
def serving(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def index(tmp_path):
    """It has the locked CPU builds, and newer ones."""
    for name, locked in LOCKED.items():
        folder = tmp_path / "index" / name
        folder.mkdir(parents=True)
        for version in (f"{locked}+cpu", "99.0+cpu"):
            with zipfile.ZipFile(folder / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
                add_distribution(wheel.writestr, name, version)
    with serving(tmp_path / "index") as url:
        yield url


@pytest.fixture
def closed_port():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{reserved.getsockname()[1]}"


class Environment:
    """An empty virtual environment that borrows this one's pip, and none of its settings."""

    def __init__(self, folder):
        venv.create(folder, symlinks=True)
        self._python = folder / "bin" / "python"
        self._site = next(folder.glob("lib/*/site-packages"))
        (self._site / "pip").symlink_to(Path(pip.__file__).parent)

    def add(self, build):
        for name, locked in LOCKED.items():
            add_distribution(self._write, name, locked + build)

    def _write(self, name, text):
        (self._site / name).parent.mkdir(exist_ok=True)
        (self._site / name).write_text(text)

    def choose(self, index, *wanted):
        settings = {
            "PIP_CONFIG_FILE": os.devnull,
            "PIP_DISABLE_PIP_VERSION_CHECK": "1",
            "PIP_NO_CACHE_DIR": "1",
        }
        command = [self._python, ROOT / "tools" / "install_torch.py", *wanted]
        return subprocess.run(
            command, env=settings | {"TORCH_INDEX": index}, capture_output=True, text=True, timeout=300
        )

    def builds(self):
        return {path.stem for path in self._site.glob("*.dist-info")}


def both(build):
    return {f"{name}-{locked}{build}" for name, locked in LOCKED.items()}


@pytest.fixture
def environment(tmp_path):
    return Environment(tmp_path / "environment")


@on_linux
def test_the_cpu_build_is_taken_and_kept_until_a_gpu_is_asked_for(environment, index, closed_port):
    assert environment.choose(index).returncode == 0
    assert environment.builds() == both("+cpu")
    again = environment.choose(closed_port, "cpu")
    assert (again.returncode, again.stdout) == (0, "")
    assert environment.choose(index, "gpu").returncode == 0
    assert environment.builds() == set()


@on_linux
def test_a_default_build_stays_until_the_cpu_build_is_asked_for(environment, index):
    environment.add("")
    assert environment.choose(index).returncode == 0
    assert environment.builds() == both("")
    assert environment.choose(index, "cpu").returncode == 0
    assert environment.builds() == both("+cpu")


@on_linux
@pytest.mark.parametrize(
    "wanted, status, said", [([], 0, "Taking the default"), (["cpu"], 1, "leave out TORCH")]
)
def test_an_index_that_cannot_be_reached_is_named(environment, closed_port, wanted, status, said):
    done = environment.choose(closed_port, *wanted)
    assert done.returncode == status
    assert closed_port in done.stdout and said in done.stdout


@on_linux
def test_an_unknown_build_is_refused(environment, closed_port):
    assert "cpu or gpu, not cuda" in environment.choose(closed_port, "cuda").stderr


def test_an_index_that_never_answers_is_given_up(monkeypatch):
    monkeypatch.setattr(install_torch, "SECONDS_TO_ANSWER", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        assert not install_torch._answers(f"http://127.0.0.1:{silent.getsockname()[1]}")


def test_a_filters_page_is_no_index(tmp_path):
    (tmp_path / "torch").mkdir()
    (tmp_path / "torch" / "index.html").write_text("This site is blocked.")
    with serving(tmp_path) as url:
        assert not install_torch._answers(url)


@pytest.mark.parametrize("setting, argument", [([], ""), (["TORCH=cpu"], "cpu"), (["TORCH=gpu"], "gpu")])
def test_make_checks_then_upgrades_pip_then_chooses_the_build(tmp_path, setting, argument):
    for name in ("Makefile", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, tmp_path)
    command = ["make", "--dry-run", "play", *setting]
    plan = subprocess.check_output(command, cwd=tmp_path, env={"PATH": os.environ["PATH"]}, text=True)
    steps = [
        "check_platform.py",
        "-m venv",
        "--upgrade pip",
        f"install_torch.py {argument}\n",
        "--editable .",
    ]
    assert sorted(steps, key=plan.index) == steps
