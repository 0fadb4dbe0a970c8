import os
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

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=100, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def rlvr(capsys, tmp_path, monkeypatch):
    """Runs the command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return SimpleNamespace(returncode=stopped.value.code, stdout=out, stderr=err)

    return run


@pytest.fixture
def fresh_python(tmp_path):
    """Runs a new interpreter in an empty folder."""

    def run(*arguments, input="", **environment):
        return subprocess.run(
            [sys.executable, "-P", *map(str, arguments)],
            cwd=tmp_path,
            env=os.environ | environment,
            input=input,
            capture_output=True,
            text=True,
            timeout=600,
        )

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
