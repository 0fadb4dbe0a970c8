"""Runs on envs with levels of their own, and on a mix of envs and datasets."""

import json
from pathlib import Path

import pytest

from rlvr_baselines.config_files import as_json, read_settings, resolve
from rlvr_baselines.problems import Problems
from rlvr_envs import RlvrError, generate, save_problems
from tests.baselines.helpers import TOY_RUN, flags, metrics
from tests.helpers import assert_one_line_error, write_lines

MIX = ["maze:0-1=3", "own.jsonl=1"]


@pytest.fixture(autouse=True)
def own_data(rlvr):
    write_lines("own.jsonl", [{"question": f"Say {number}.", "answer": number} for number in range(60)])


def problems_of(**settings):
    return Problems(resolve({}, {"model": "m", **settings}))


def test_each_env_has_its_own_levels():
    problems = problems_of(env=["arithmetic:0-1", "sudoku:3"], eval_problems=6)
    assert [problems.train(position).difficulty for position in range(4)] == [0, 3, 1, 3]
    assert {problem.difficulty for problem in problems.validation()} == {0, 1, 3}
    taught = problems_of(env=["arithmetic", "sudoku:3-5"], curriculum="adaptive")
    assert taught.curriculum.levels == {"rlvr/Arithmetic-v0": [0], "rlvr/Sudoku-v0": [3]}


def test_validation_covers_every_part_and_none_of_it_is_trained_on():
    problems = problems_of(mix=MIX, eval_problems=8, shuffle=True)
    trained = [problems.train(position) for position in range(240)]
    assert sum(problem.env_id == "rlvr/Dataset-v0" for problem in trained) == 60
    assert {problem.split for problem in trained} == {"train"}
    sizes = {file.name: len(file.problems) for file in problems.validation_files}
    assert sizes == {"rlvr/Maze-v0:0,1": 4, "own.jsonl": 4}
    assert {problem.split for problem in problems.validation()} == {"validation"}


def test_a_dataset_that_is_trained_on_whole_takes_its_rows_out_of_validation():
    rows = generate("maze", 2, split="validation")
    save_problems(rows + generate("maze", 1, split="test"), "stored.jsonl")
    problems = problems_of(mix=["stored.jsonl", "maze"], hold_out=False, eval_problems=8)
    assert [problems.train(position) for position in (0, 2, 4)] == [*rows, rows[0]]
    assert problems.validation() == generate("maze", 4, split="validation")[2:]


def test_a_mix_is_stored_alike_from_flags_a_config_or_arguments():
    Path("my.toml").write_text("[[mix]]\nenvs = 'maze:0-1'\nweight = 3\n[[mix]]\ndata = 'own.jsonl'")
    config = resolve({}, {"model": "m", "mix": MIX})
    Path("run.json").write_text(as_json(config))
    assert config == resolve(read_settings("my.toml"), {"model": "m"}) == resolve(read_settings("run.json"), {})
    assert config == resolve({"env": ["sudoku"]}, {"model": "m", "mix": {"maze:0-1": 3, Path("own.jsonl"): 1}})


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--curriculum adaptive", "a curriculum does not go with mix"),
        ("--env maze", "no others beside it"),
        ("--mix missing.jsonl", "cannot read missing.jsonl"),
        ("--shuffle", "a setting for a dataset"),
    ],
)
def test_what_does_not_go_with_a_mix_is_refused(rlvr, words, message):
    result = rlvr("train", "-m", "m", "--mix", "maze", "--no-hold-out", *words.split())
    assert_one_line_error(result, message)


def test_a_dataset_with_nothing_to_hold_out_says_how_to_go_on():
    save_problems(generate("maze", 2), "train.jsonl")
    with pytest.raises(RlvrError, match="--no-hold-out"):
        problems_of(mix=["sudoku", "train.jsonl"])


def test_a_mixed_run_reports_each_part_and_resumes(rlvr, tiny):
    settings = {name: value for name, value in TOY_RUN.items() if name != "env"} | {"model": tiny, "steps": 1}
    words = ["--mix", "arithmetic:0=3", "--mix", "own.jsonl=1", "--out", "run"]
    results = json.loads(rlvr("train", *flags(**settings), *words, "--json").stdout)
    assert list(results["eval_accuracy_by_file"]) == ["rlvr/Arithmetic-v0:0", "own.jsonl"]
    assert rlvr("train", "--out", "run", "--resume", "--steps", 2).returncode == 0
    assert metrics("run")[-1]["step"] == 2
