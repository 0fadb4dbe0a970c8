"""A run of deliberately failing tests ends by naming each test and its exception."""

import pytest

from tests.helpers import ROOT

FAILING = r"""
import json, os, subprocess, sys
import pytest

FLOOD = "import sys; print('noise\\n' * 3000, file=sys.stderr)"

def test_raises():
    print("noise\n" * 3000)
    raise KeyError("in the test")

def test_reads_a_failed_process(fresh_python):
    json.loads(fresh_python("-c", f"import atexit; atexit.register(exec, {FLOOD!r}); raise OSError('in a child')").stdout)

def test_checks_a_process():
    subprocess.run([sys.executable, "-c", "raise ValueError('in a checked child')"], check=True, capture_output=True)

def test_runs_a_command(rlvr):
    json.loads(rlvr("show", "no-such-env").stdout)

def test_crashes():
    os._exit(3)

@pytest.mark.parametrize("env_id", ["rlvr/Maze-v0"])
def test_passes(env_id):
    assert env_id
"""  # noqa: E501


def test_the_last_lines_name_each_failure_and_its_cause(fresh_python, tmp_path):
    (tmp_path / "test_failing.py").write_text(FAILING)
    plugins = ("--disable-plugin-autoload", "-p", "xdist", "-p", "tests.conftest")
    arguments = ("-m", "pytest", "-q", *plugins, "--numprocesses", 1, "--times", "test_failing.py")
    result = fresh_python(*arguments, PYTHONPATH=str(ROOT))
    tail = "\n".join(result.stdout.splitlines()[-16:])
    assert result.returncode == pytest.ExitCode.TESTS_FAILED and "5 failed, 1 passed" in tail
    for expected in (
        "FAILED test_failing.py::test_raises\n    KeyError: 'in the test'",
        "in its output: OSError: in a child",
        "in its output: ValueError: in a checked child",
        "in its output: rlvr: ",
        "crashed while running 'test_failing.py::test_crashes'",
    ):
        assert expected in tail
    [total] = [line.split() for line in result.stdout.splitlines() if line.startswith("all, with")]
    assert int(total[4]) >= 5
