"""The locked versions cover what the project asks for. If not, run `make lock RENEW=`."""

import tomllib
from itertools import chain
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parent.parent


def for_platform(lines, platform):
    every = [Requirement(line) for line in lines if not line.startswith("#")]
    return [each for each in every if not each.marker or each.marker.evaluate({"sys_platform": platform})]


@pytest.mark.parametrize("platform", ["linux", "darwin", "win32"])
def test_every_dependency_is_locked_within_its_range(platform):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    asked = for_platform(chain(project["dependencies"], *project["optional-dependencies"].values()), platform)
    pins = for_platform((ROOT / "constraints.txt").read_text("utf-8").splitlines(), platform)
    locked = {pin.name: str(pin.specifier).removeprefix("==") for pin in pins}
    assert [each.name for each in asked if canonicalize_name(each.name) not in locked] == []
    assert [each.name for each in asked if locked[canonicalize_name(each.name)] not in each.specifier] == []
