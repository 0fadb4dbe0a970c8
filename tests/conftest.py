import gc
import os
import signal
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import gymnasium as gym
import pytest
from hypothesis import HealthCheck, settings

from rlvr_envs.cli import main
from rlvr_envs.core import registry
from tests.toy_tasks import register_toys

pytest_plugins = ["tests.reporting.failures", "tests.reporting.times"]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=100, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# With the default of 700, a fifth of the time that collecting the tests takes goes to the garbage collector.
gc.set_threshold(50_000)


# These hold long tests, which would keep one worker busy alone if they came last.
FIRST = ("tests/baselines/", "tests/project/", "tests/verifiers/code/", "tests/worlds/")


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: not item.nodeid.startswith(FIRST))


def pytest_collection_finish():
    # Collecting imports torch and much else, which each full pass of the garbage collector would then walk again.
    gc.freeze()


@pytest.fixture(autouse=True, scope="session")
def heed_ctrl_c():
    """A shell starts a background job with SIGINT ignored, and the processes that tests start would inherit that."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def keep_stderr(request):
    """Adds what a command wrote to stderr to the test's report, which is shown if the test fails."""

    def keep(arguments, text):
        if text:
            request.node.add_report_section("call", f"stderr of {' '.join(map(str, arguments))[:60]!r}", text)

    return keep


@pytest.fixture
def rlvr(capsys, tmp_path, monkeypatch, keep_stderr):
    """Runs the command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        keep_stderr(arguments, err)
        return SimpleNamespace(returncode=stopped.value.code, stdout=out, stderr=err)

    return run


@pytest.fixture
def fresh_python(tmp_path, keep_stderr):
    """Runs a new interpreter in an empty folder."""

    def run(*arguments, input="", **environment):
        result = subprocess.run(
            [sys.executable, "-P", *map(str, arguments)],
            cwd=tmp_path,
            env=os.environ | environment,
            input=input,
            capture_output=True,
            text=True,
            timeout=500,
        )
        keep_stderr(arguments, result.stderr)
        return result

    return run


@pytest.fixture
def scratch_registry(monkeypatch):
    """Forgets what a test registers."""
    monkeypatch.setattr(registry, "_entries", dict(registry._entries))
    before = set(gym.registry)
    yield
    for env_id in set(gym.registry) - before:
        del gym.registry[env_id]


@pytest.fixture
def public_data():
    if not os.environ.get("RLVR_TEST_DATA"):
        pytest.skip("RLVR_TEST_DATA does not name the folder of public test data")
    return Path(os.environ["RLVR_TEST_DATA"])


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """The folder of a tiny model with random weights."""
    from tests.tiny_model import save_tiny_model

    return save_tiny_model(tmp_path_factory.mktemp("tiny"))


@pytest.fixture
def toys(scratch_registry):
    register_toys()
