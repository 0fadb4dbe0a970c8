"""Says where the time of a run went: by folder, by file, and in the tests that grow with the number of envs."""

import os
from collections import defaultdict
from pathlib import PurePosixPath

import pytest

from tests.helpers import ALL


def pytest_addoption(parser):
    parser.addoption("--times", action="store_true", help="Show where the time went, by folder and by file.")


def cpu_seconds():
    """Counts this process, and those of its children that have ended."""
    return sum(os.times()[:4])


def grows_with_the_envs(item):
    parameters = item.callspec.params.values() if hasattr(item, "callspec") else ()
    is_for_one_env = any(isinstance(value, str) and value in ALL for value in parameters)
    return is_for_one_env or item.get_closest_marker("every_env") is not None


STARTED = pytest.StashKey[float]()


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    item.stash[STARTED] = cpu_seconds()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    now = cpu_seconds()
    report.cpu_seconds, item.stash[STARTED] = now - item.stash.get(STARTED, now), now
    report.grows = grows_with_the_envs(item)
    return report


def row(name, reports):
    tests = len({report.nodeid for report in reports})
    seconds = sum(report.duration for report in reports)
    cpu = sum(report.cpu_seconds for report in reports)
    growing = sum(report.duration for report in reports if report.grows)
    return f"{name:<56}{tests:>6}{seconds:>9.1f}{cpu:>9.1f}{growing:>11.1f}"


def pytest_terminal_summary(terminalreporter, config):
    if not config.getoption("times"):
        return
    reports = [each for group in terminalreporter.stats.values() for each in group if hasattr(each, "cpu_seconds")]
    by_folder, by_file = defaultdict(list), defaultdict(list)
    for report in reports:
        path = PurePosixPath(report.nodeid.partition("::")[0])
        by_folder["/".join(path.parent.parts[:2])].append(report)
        by_file[str(path)].append(report)

    terminalreporter.section("seconds, summed over the workers")
    for title, groups in (("file", by_file), ("folder", by_folder)):
        terminalreporter.line(f"{title:<56}{'tests':>6}{'elapsed':>9}{'CPU':>9}{'over envs':>11}")
        for name in sorted(groups, key=lambda name: sum(report.duration for report in groups[name]), reverse=True):
            terminalreporter.line(row(name, groups[name]))
        terminalreporter.line("")
    terminalreporter.line(row(f"all, with {len(ALL)} envs", reports))
