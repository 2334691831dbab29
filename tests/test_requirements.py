"""The bounds in pyproject.toml agree with the versions that are tested."""

import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from tests.conftest import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
NEEDED = list(map(Requirement, PROJECT["dependencies"]))
OPTIONAL = [
    Requirement(each) for extra in PROJECT["optional-dependencies"].values() for each in extra
]
LINUX = {"sys_platform": "linux", "platform_machine": "x86_64", "python_full_version": "3.11.0"}
MACHINES = {
    "oldest Python": LINUX,
    "newer Python": LINUX | {"python_full_version": "3.13.0"},
    "Intel Mac": LINUX | {"sys_platform": "darwin"},
}


def for_machine(requirements, machine):
    return [each for each in requirements if not each.marker or each.marker.evaluate(machine)]


def pinned(file, machine):
    lines = (ROOT / "requirements" / f"{file}.txt").read_text("utf-8").splitlines()
    pins = for_machine(map(Requirement, lines), machine)
    return {canonicalize_name(pin.name): Version(str(pin.specifier).lstrip("=")) for pin in pins}


def test_every_dependency_has_a_lower_bound_for_the_oldest_run_to_install():
    for requirement in for_machine(NEEDED + OPTIONAL, LINUX):
        assert any(bound.operator == ">=" for bound in requirement.specifier), requirement


@pytest.mark.parametrize("machine", MACHINES.values(), ids=MACHINES)
@pytest.mark.parametrize("file", ["run", "dev", "bench"])
def test_every_dependency_is_pinned_within_its_bounds(file, machine):
    versions = pinned(file, machine)
    for requirement in for_machine(NEEDED + OPTIONAL * (file == "dev"), machine):
        assert versions[canonicalize_name(requirement.name)] in requirement.specifier, requirement


def test_no_numba_is_allowed_past_the_one_that_is_tested():
    tested = pinned("dev", LINUX)["numba"]
    (numba,) = (each for each in for_machine(NEEDED, LINUX) if each.name == "numba")
    assert f"{tested.major}.{tested.minor + 1}" not in numba.specifier
