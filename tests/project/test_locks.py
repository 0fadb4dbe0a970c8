"""The locks in locks/ satisfy pyproject.toml. If a test here fails, run scripts/lock.sh."""

import re
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from tests.helpers import ROOT

LOCKS = ROOT / "locks"
NAMES = sorted(path.stem for path in LOCKS.glob("*.in"))
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def lines_of(path):
    return [line for line in path.read_text().splitlines() if line and not line.startswith("#")]


def requirements_of(name):
    """Returns what the environment asks for through the project, and what it asks for besides."""
    project, *others = lines_of(LOCKS / f"{name}.in")
    extras = re.findall(r"\w+", project.removeprefix("-e ."))
    own = PROJECT["dependencies"] + [each for extra in extras for each in PROJECT["optional-dependencies"][extra]]
    return list(map(Requirement, own)), list(map(Requirement, others))


def locked_versions(name, requirement):
    pins = [line.split()[0].split("==") for line in lines_of(LOCKS / f"{name}.txt")]
    return [Version(version) for package, version in pins if package == canonicalize_name(requirement.name)]


@pytest.mark.parametrize("name", NAMES)
def test_a_lock_satisfies_its_requirements(name):
    own, others = requirements_of(name)
    for requirement in own + others:
        versions = locked_versions(name, requirement)
        assert versions, f"locks/{name}.txt lacks {requirement}"
        assert all(requirement.specifier.contains(version, prereleases=True) for version in versions), requirement


@pytest.mark.parametrize("name", NAMES)
def test_a_lock_names_no_host_path_or_local_build(name):
    pin = re.compile(r"[a-z0-9-]+==[a-z0-9.]+( ; [^/@]+)?")
    assert [line for line in lines_of(LOCKS / f"{name}.txt") if not pin.fullmatch(line)] == []


def test_the_lowest_lock_holds_the_lower_bounds():
    own, _ = requirements_of("lowest")
    for requirement in own:
        [bound] = [Version(each.version) for each in requirement.specifier if each.operator == ">="]
        assert requirement.name == "torch" or locked_versions("lowest", requirement) == [bound], requirement


def test_the_locks_are_made_for_the_oldest_python():
    oldest = PROJECT["requires-python"].removeprefix(">=")
    assert f"oldest_python={oldest}\n" in (ROOT / "scripts" / "environments.sh").read_text()


def test_the_vllm_extra_admits_only_the_release_that_is_tested():
    """We reach into vLLM's reload, which changes from one minor release to the next."""
    [vllm] = (each for each in map(Requirement, PROJECT["optional-dependencies"]["vllm"]) if each.name == "vllm")
    [locked] = locked_versions("vllm", vllm)
    releases = [f"{locked.major}.{minor}.0" for minor in range(locked.minor + 20)] + [f"{locked.major + 1}.0.0"]
    assert list(vllm.specifier.filter(releases)) == [f"{locked.major}.{locked.minor}.0"]
