"""Each core dependency and the `data` extra at work. `.ci/run lowest` runs these at the lowest versions allowed."""

import json
from itertools import islice
from pathlib import Path

import gymnasium as gym
import pytest

from rlvr_envs import generate, load_problems, score
from rlvr_envs.adapters import trl
from rlvr_envs.util.files import DataError
from rlvr_envs.util.locks import sole_writer
from rlvr_verifiers import verify_math
from tests.evaluation.test_eval import perfect
from tests.helpers import assert_one_line_error
from tests.rollout.model_server import model_server


def test_trl_gets_an_endless_and_a_finite_dataset():
    assert len(list(islice(trl.dataset("arithmetic"), 20))) == 20
    assert load_problems(trl.dataset("arithmetic", 3)) == generate("arithmetic", 3)


def test_parquet_is_written_and_read(rlvr):
    assert rlvr("generate", "arithmetic", "--train", 3, "--format", "parquet", "-o", "d").returncode == 0
    assert len(load_problems("d", split="train")) == 3


def test_a_table_in_an_old_encoding_is_read(tmp_path):
    (table := tmp_path / "table.csv").write_text("question;answer\nUn café coûte 2 €. Et trois cafés ?;6\n", "cp1252")
    [problem] = load_problems(table)
    assert "café coûte 2 €" in problem.question and score(problem, "\\boxed{6}")


@pytest.mark.parametrize("name", ["Sudoku", "Nurikabe", "Instructions", "MazeWalk"])
def test_a_vector_of_envs_is_won(name):
    envs = gym.make_vec(f"rlvr/{name}-v0", 2, difficulty=1, max_episode_steps=1)
    envs.reset(seed=0)
    info = envs.step(envs.call("oracle"))[4]["final_info"]
    assert list(info["correct"]) == [name != "MazeWalk"] * 2


def test_math_is_compared_by_value():
    assert verify_math("\\sqrt{8}", "\\boxed{2\\sqrt{2}}") and not verify_math("\\sqrt{8}", "\\boxed{3}")


def test_a_server_is_evaluated_and_the_run_is_compared(rlvr):
    with model_server(perfect) as server:
        run = rlvr("eval", "arithmetic", "-n", 2, "-m", "m", "--base-url", server.url, "-o", "run")
    assert "100.0%" in run.stdout and json.loads(Path("run/results.json").read_text())["sent"]["changes"] == []
    assert "+0.0" in rlvr("compare", "run", "run").stdout


def test_a_folder_has_one_writer(tmp_path):
    with sole_writer(tmp_path / "run"), pytest.raises(DataError, match="another run"), sole_writer(tmp_path / "run"):
        pass
    assert list(tmp_path.iterdir()) == []


def test_the_command_line_helps_and_refuses(rlvr):
    assert all("--resume" in rlvr(command, "--help").stdout for command in ("eval", "train"))
    assert_one_line_error(rlvr("eval", "maze"), "--model")
    assert_one_line_error(rlvr("eval", "maze", "-m", "m", "-d", 1, "-d", 2), "takes one value")
