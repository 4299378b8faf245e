"""The project declares what it uses, and the lock covers that. If it does not, run `make lock RENEW=`."""

import ast
import sys
import tomllib
from functools import cache
from importlib.metadata import packages_distributions
from itertools import chain
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parent.parent
SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
PROJECT = SETTINGS["project"]
SHIPPED = SETTINGS["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
NOT_SHIPPED = ["bench", "evaluation", "tests", "tools"]
# Each with the library that loads it for us.
LOADED_BY = {"httptools": "uvicorn", "uharfbuzz": "fpdf2", "uvloop": "uvicorn"}


def for_platform(lines, platform):
    every = [Requirement(line) for line in lines if not line.startswith("#")]
    return [each for each in every if not each.marker or each.marker.evaluate({"sys_platform": platform})]


@pytest.mark.parametrize("platform", ["linux", "darwin", "win32"])
def test_every_dependency_is_locked_within_its_range(platform):
    asked = for_platform(chain(PROJECT["dependencies"], *PROJECT["optional-dependencies"].values()), platform)
    pins = for_platform((ROOT / "constraints.txt").read_text("utf-8").splitlines(), platform)
    locked = {pin.name: str(pin.specifier).removeprefix("==") for pin in pins}
    assert [each.name for each in asked if canonicalize_name(each.name) not in locked] == []
    assert [each.name for each in asked if locked[canonicalize_name(each.name)] not in each.specifier] == []


def names(requirements):
    return {canonicalize_name(Requirement(line).name) for line in requirements}


@cache
def modules_in(folder):
    """The modules that its code imports, and its strings, which may name a package of fonts."""
    imported = set()
    strings = set()
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                imported.update(alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
            elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                strings.add(node.value)
    return imported - {*sys.stdlib_module_names, *SHIPPED, *NOT_SHIPPED}, strings


@pytest.fixture(scope="module")
def providers():
    return {module: names(distributions) for module, distributions in packages_distributions().items()}


@pytest.mark.parametrize("folder", [*SHIPPED, *NOT_SHIPPED])
def test_what_is_imported_is_declared(folder, providers):
    declared = names(PROJECT["dependencies"])
    if folder in NOT_SHIPPED:
        declared |= names(PROJECT["optional-dependencies"]["dev"])
    imported, _ = modules_in(folder)
    assert sorted(module for module in imported if not providers.get(module, set()) & declared) == []


def test_what_is_declared_is_used(providers):
    modules = set().union(*chain.from_iterable(map(modules_in, SHIPPED)))
    for path in (ROOT / "judge" / "language").glob("*/language.toml"):
        dictionaries = tomllib.loads(path.read_text("utf-8"))["spelling"]["hunspell"]
        modules.update(name.partition("/")[0] for name in dictionaries)
    used = set().union(*(providers.get(module, ()) for module in modules))
    used |= {name for name, loader in LOADED_BY.items() if loader in used}
    assert names(PROJECT["dependencies"]) - used == set()
