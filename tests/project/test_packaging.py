"""Real installs, used outside the checkout."""

import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.core.own_task import use_with_every_command
from tests.helpers import ROOT, assert_one_line_error

pytestmark = pytest.mark.packaging
BESIDE_THE_OTHER_VERIFIERS = """
import importlib.util, pathlib, sys
import gymnasium as gym, rlvr_envs
other = pathlib.Path(importlib.util.find_spec("verifiers").origin).parent
assert (other / "v1").is_dir() and not (other / "rlvr_verifiers").exists()
assert rlvr_envs.__file__.startswith(sys.prefix)
for env_id in rlvr_envs.list_envs(multi_turn=False):
    env = gym.make(env_id)
    env.reset(seed=0)
    assert env.step(env.unwrapped.oracle())[1] == 1
"""


def run(*command, cwd, input="", check=True):
    result = subprocess.run(list(map(str, command)), cwd=cwd, input=input, capture_output=True, text=True)
    assert not (check and result.returncode), result.stdout + result.stderr
    return result


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """A repository of its own, so that uncommitted work is tested too."""
    folder = tmp_path_factory.mktemp("checkout")
    shutil.copytree(
        ROOT, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".*", "__pycache__", "runs", "dist")
    )
    run("git", "init", cwd=folder)
    run("git", "add", ".", cwd=folder)
    run("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-m", "Test", cwd=folder)
    return folder


@pytest.fixture(scope="module")
def venv(tmp_path_factory):
    folder = tmp_path_factory.mktemp("venv")
    run(sys.executable, "-m", "venv", folder, cwd=folder)
    run(folder / "bin/pip", "install", "--no-deps", "verifiers", cwd=folder)
    return folder / "bin"


def test_a_wheel(checkout, venv, tmp_path):
    run(sys.executable, "-m", "build", "--outdir", tmp_path, checkout, cwd=tmp_path)
    [wheel] = tmp_path.glob("*.whl")
    folders = {name.partition("/")[0] for name in zipfile.ZipFile(wheel).namelist() if ".dist-info" not in name}
    assert folders == {"rlvr_envs", "rlvr_generators", "rlvr_verifiers", "rlvr_baselines"}
    run(venv / "pip", "uninstall", "--yes", "rlvr-envs", cwd=tmp_path)
    run(venv / "pip", "install", wheel, cwd=tmp_path)
    run(venv / "python", "-c", BESIDE_THE_OTHER_VERIFIERS, cwd=tmp_path)
    assert_one_line_error(run(venv / "rlvr", "eval", "maze", "-m", "m", cwd=tmp_path, check=False), "[train]")
    assert_one_line_error(run(venv / "rlvr", "train", "-c", "grpo-cpu", cwd=tmp_path, check=False), "[train]")


def test_a_git_install_with_a_plugin_found_by_entry_point(checkout, venv, tmp_path):
    run(venv / "pip", "uninstall", "--yes", "rlvr-envs", cwd=tmp_path)
    run(venv / "pip", "install", f"git+{checkout.as_uri()}", cwd=tmp_path)
    run(venv / "pip", "install", "--no-deps", checkout / "examples" / "acme_tasks", cwd=tmp_path)
    run(venv / "python", "-c", BESIDE_THE_OTHER_VERIFIERS, cwd=tmp_path)
    lazily = (
        "import sys, gymnasium, rlvr_envs; assert 'acme_tasks' not in sys.modules; gymnasium.make('acme/Divisor-v0')"
    )
    run(venv / "python", "-c", lazily, cwd=tmp_path)
    use_with_every_command(lambda *words, input="": run(venv / "rlvr", *words, cwd=tmp_path, input=input), tmp_path)
