"""`rlvr_envs.audit`."""

import json
import threading
from dataclasses import dataclass

import pytest

from rlvr_envs import RlvrError, audit, register
from rlvr_generators.math.arithmetic import Arithmetic
from tests.helpers import ROOT


def test_python_and_the_command_find_the_same(rlvr):
    def without_times(report):
        for level in report["levels"]:
            level["findings"] = [finding for finding in level["findings"] if finding["check"] != "speed"]
        return report

    checks = ["oracle,strategies,measure,speed"]
    result = audit(["maze:3-4", "arithmetic"], difficulty=[2], draws=10, checks=checks, knobs={"moves": 8})
    printed = rlvr(
        "audit", "maze:3-4", "arithmetic", "-d", 2, "--draws", 10, "--checks", *checks, "-k", "moves=8", "--json"
    )
    assert without_times(json.loads(json.dumps(result.to_dict()))) == without_times(json.loads(printed.stdout))
    assert (result.passed, bool(result), printed.returncode) == (False, False, 1)
    [failure] = result.failures
    assert (failure["env_id"], failure["difficulty"], failure["check"]) == ("rlvr/Maze-v0", 4, "measure")
    assert "2 of 3 levels pass" in repr(result) and "does not rise" in repr(result)


def test_a_task_and_checker_of_the_running_script_pass_in_workers_too(fresh_python):
    task = (ROOT / "examples" / "acme_tasks" / "acme_tasks.py").read_text()
    noisy = task.replace("        small, large =", "        print('drawing')\n        small, large =")
    script = f"{noisy}\nimport rlvr_envs\nprint(rlvr_envs.audit('divisor', difficulty=3, quick=True, workers=2))"
    ran = fresh_python("-c", script)
    assert ran.stdout == "<AuditResult: 1 of 1 levels pass.>\n", ran.stderr


def test_a_task_that_cannot_be_sent_to_another_process_says_so(scratch_registry):
    @dataclass(frozen=True)
    class Locked(Arithmetic):
        lock = threading.Lock()

    register("test/Locked-v0", Locked)
    [failure] = audit("locked:3", quick=True).failures
    assert failure["check"] == "stable" and "put it in a module" in failure["failure"]


def test_a_tasks_text_stays_text_in_a_notebook(scratch_registry):
    @dataclass(frozen=True)
    class Raising(Arithmetic):
        def generate(self, rng):
            raise ValueError("<img src=x onerror=alert(1)>")

    register("test/Raising-v0", Raising)
    html = audit("raising:3", quick=True)._repr_html_()
    assert "&lt;img src=x" in html and "<img" not in html and "test/Raising-v0</td>" in html


@pytest.mark.parametrize(
    ("envs", "settings", "message"),
    [
        ([], {}, "at least one env"),
        ("sudoku", {"dificulty": 2}, "did you mean difficulty"),
        ("sudoku", {"difficulty": 99}, "difficulty"),
        ("sudoku", {"knobs": {"blank": 3}}, "blank"),
        ("sudoku", {"checks": ["strategy"]}, "strategies"),
        ("sudoku", {"quick": True, "draws": 9}, "either quick or draws"),
        ("sudoku", {"workers": 0}, "workers cannot be 0"),
    ],
)
def test_a_mistake_is_an_error_and_no_finding(envs, settings, message):
    with pytest.raises(RlvrError, match=message):
        audit(envs, **settings)
