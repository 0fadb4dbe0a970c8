import json
import runpy
import tomllib

import pytest

from rlvr_envs import RlvrError
from rlvr_envs.core.registry import find
from rlvr_envs.evaluation import suites
from tests.helpers import AGENTS, CODE, ROOT, VISION, assert_one_line_error, read_lines
from tests.rollout.model_server import completion

SMALL = '[[suites.small-v1]]\nenvs = ["rlvr/Maze-v0", "rlvr/VisualMaze-v0"]\nlevels = [0, 3]\ncount = 2\n'


@pytest.fixture
def pin(tmp_path, monkeypatch):
    """Puts a small suite in place of ours, and gives a function that runs the pinning script."""
    for name, text in (("LISTS", SMALL), ("PINS", '{"suites": {}}')):
        monkeypatch.setattr(suites, name, tmp_path / name)
        (tmp_path / name).write_text(text)

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["pin_suites.py", *arguments])
        runpy.run_path(str(ROOT / "scripts" / "pin_suites.py"), run_name="__main__")

    return run


@pytest.mark.parametrize("name", suites.suites())
def test_each_env_is_listed_once_by_its_full_id_and_pinned(name):
    listed = [env_id for part in tomllib.loads(suites.LISTS.read_text())["suites"][name] for env_id in part["envs"]]
    suite = suites.find_suite(name)
    assert sorted(find(env_id).env_id for env_id in listed) == sorted(suite.pins), "run scripts/pin_suites.py"
    assert len(suite.problems("rlvr/Maze-v0")) >= 30 and not set(listed) & set(VISION)


def test_the_quick_suite_matches_its_pins_and_needs_no_sandbox():
    quick = suites.find_suite("quick")
    problems = [problem for env_id in quick.parts for problem in quick.problems(env_id)]
    assert len({problem.id for problem in problems if problem.split == "test"}) == 300
    assert not set(quick.parts) & {*CODE, *AGENTS}


def test_a_suite_is_the_same_under_every_seed_and_is_named_in_the_results(pin, evaluate):
    pin("small")
    runs = [evaluate(lambda _: completion("?"), "--suite", "small", "--seed", seed, out=seed) for seed in "01"]
    assert read_lines("0/problems.jsonl") == read_lines("1/problems.jsonl") and len(runs[0].requests) == 8
    assert runs[1].results["settings"]["suite"] == {"name": "small-v1", "sha256": suites.find_suite("small").sha256}


def test_a_changed_suite_is_refused_until_it_is_pinned_again(pin):
    pin("small")
    before = suites.find_suite("small").sha256
    suites.LISTS.write_text(SMALL.replace("count = 2", "count = 3"))
    with pytest.raises(RlvrError, match="rlvr/Maze-v0 are not those that the suite small-v1 pins"):
        suites.find_suite("small").problems("rlvr/Maze-v0")
    with pytest.raises(SystemExit, match="True"):
        pin("small", "--check")
    pin("small")
    after = suites.find_suite("small")
    assert len(after.problems("rlvr/Maze-v0")) == 6 and after.sha256 != before
    assert json.loads(suites.PINS.read_text())["format_version"] == 1


@pytest.mark.parametrize("flags", [["maze"], ["-n", 3], ["-d", 1], ["--answer-format", "plain"], ["-k", "moves=3"]])
def test_a_suite_takes_no_flag_that_would_change_it(rlvr, flags):
    assert_one_line_error(rlvr("eval", "-m", "m", "--suite", "quick", *flags), "--suite fixes the problems")


def test_an_unknown_suite_names_the_known_ones(rlvr):
    assert_one_line_error(rlvr("eval", "-m", "m", "--suite", "fast"), "quick-v2")


@pytest.mark.parametrize(("retired", "successor"), [("quick-v1", "quick-v2"), ("full-v1", "full-v2")])
def test_a_retired_suite_names_its_successor(rlvr, retired, successor):
    assert_one_line_error(rlvr("eval", "-m", "m", "--suite", retired), "is retired", f"use {successor}")
