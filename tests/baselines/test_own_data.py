import json
from pathlib import Path

import pytest

from rlvr_baselines.config_files import read_settings, resolve
from rlvr_baselines.folder import SAMPLES, Folder
from rlvr_baselines.problems import Problems
from rlvr_envs import generate, save_problems
from rlvr_envs.util.files import DataError
from tests.baselines.helpers import TOY_RUN, flags, metrics
from tests.helpers import assert_one_line_error, read_lines, write_lines

ROWS = [{"question": f"Say {number}.", "answer": number} for number in range(60)]


def stream(tmp_path, **settings):
    write_lines(tmp_path / "data.jsonl", ROWS)
    problems = Problems(resolve(read_settings("grpo-cpu"), {"data": tmp_path / "data.jsonl", **settings}))
    return [int(problems.train(position).answer) for position in range(120)], problems.validation()


def test_a_dataset_is_used_whole_and_in_order_unless_asked(tmp_path):
    assert stream(tmp_path) == ([*range(60), *range(60)], [])
    shuffled, _ = stream(tmp_path, shuffle=True)
    assert sorted(shuffled[:60]) == sorted(shuffled[60:]) == list(range(60)) and shuffled[:60] != shuffled[60:]
    trained, held_out = stream(tmp_path, hold_out=True)
    assert held_out and not {int(problem.answer) for problem in held_out} & set(trained)


def test_a_question_that_is_trained_on_is_not_evaluated(tmp_path):
    write_lines(tmp_path / "test.jsonl", [ROWS[3], {"question": "Say 99.", "answer": 99}])
    assert [problem.answer for problem in stream(tmp_path, eval_data=tmp_path / "test.jsonl")[1]] == ["99"]


def test_a_users_file_is_trained_on_evaluated_and_guarded_on_resume(rlvr, tiny):
    Path("train.csv").write_text("q;a\n" + "".join(f"Say {n}.;{n}\n" for n in range(5)))
    Path("test.csv").write_text("q;a\nSay 7.;7\nSay 8.;8\n")
    columns = {"question_column": "q", "answer_column": "a", "model": tiny}
    settings = {name: value for name, value in TOY_RUN.items() if name != "env"} | columns
    words = flags(**settings | {"steps": 2, "data": "train.csv", "eval_data": "test.csv", "out": "run"})
    result = rlvr("train", *words)
    assert result.returncode == 0, result.stderr
    assert "eval_accuracy" in metrics("run")[-1] and "Say 0." in json.dumps(read_lines("run/samples.jsonl")[0])
    played = rlvr("eval", "--json", *flags(**columns | {"data": "test.csv", "max_tokens": 2, "model": "run/final"}))
    assert json.loads(played.stdout)["overall"]["episodes"] == 2
    Path("train.csv").write_text("q;a\nSay 1.;1\n")
    assert_one_line_error(rlvr("train", "--out", "run", "--resume", "--steps", 3), "has changed")


def test_every_file_is_trained_on_and_evaluated_whole(rlvr, tiny):
    for name, rows in (("a", ROWS[:2]), ("b", ROWS[2:4]), ("x", ROWS[10:20]), ("y", ROWS[20:23])):
        write_lines(f"{name}.jsonl", [row | {"id": place} for place, row in enumerate(rows)])
    files = {"data": ["a.jsonl", "b.jsonl"], "eval_data": [Path("x.jsonl"), Path("y.jsonl")], "eval_problems": 4}
    problems = Problems(resolve(read_settings("grpo-cpu"), files))
    assert [problems.train(position).answer for position in range(5)] == list("01230")
    assert len(problems.validation()) == 13

    settings = {name: value for name, value in TOY_RUN.items() if name != "env"} | {"model": tiny, "steps": 1}
    words = ["--data", "a.jsonl", "--data", "b.jsonl", "--eval-data", "x.jsonl", "--eval-data", "y.jsonl"]
    results = json.loads(rlvr("train", *flags(**settings), *words, "--out", "run", "--json").stdout)
    assert metrics("run")[-1]["eval_episodes"] == 13
    assert list(results["eval_accuracy_by_file"]) == ["x.jsonl", "y.jsonl"]
    assert rlvr("train", "--out", "run", "--resume", "--steps", 2).returncode == 0


@pytest.mark.parametrize("source", [{}, {"eval_data": "x.jsonl"}, {"data": "x.jsonl", "hold_out": True}])
def test_validation_is_the_same_under_every_reward(rlvr, source):
    write_lines("x.jsonl", ROWS)
    configs = (resolve(read_settings("grpo-cpu"), source | {"reward": each}) for each in ("binary", "dense", "random"))
    binary, dense, random = (Problems(config).validation() for config in configs)
    assert binary == dense == random != []


@pytest.mark.parametrize("name", ["run", "run/run.json", "run/metrics.jsonl", "run/samples.jsonl"])
def test_a_run_stops_when_its_files_vanish(rlvr, name):
    folder = Folder("run", False, False)
    with folder.locked():
        folder.begin(resolve(read_settings("grpo-cpu"), {}), 0)
        Path(name).rename("moved")
        with pytest.raises(DataError, match=name):
            folder.append(SAMPLES, {"step": 1})
    assert not Path(name).exists()


def test_test_problems_are_never_trained_on(rlvr):
    train, test = (generate("arithmetic", 3, split=split) for split in ("train", "test"))
    save_problems(test + train, "mixed.jsonl")
    save_problems(test, "test.jsonl")
    problems = Problems(resolve({}, {"model": "m", "data": "mixed.jsonl"}))
    assert [problems.train(position) for position in range(6)] == train * 2
    assert_one_line_error(rlvr("train", "-m", "m", "--data", "test.jsonl"), "only test problems")
