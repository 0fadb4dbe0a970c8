import io
import json
from collections import Counter
from pathlib import Path

import pytest

from rlvr_envs import generate, load_problems, save_problems
from rlvr_envs.core.describe import describe
from rlvr_envs.core.registry import find
from tests.helpers import ALL, MULTI_TURN, assert_one_line_error, read_lines, tagged, write_lines


def test_list(rlvr):
    listing = rlvr("list").stdout
    assert all(env_id in listing for env_id in ALL)
    assert [env["env_id"] for env in json.loads(rlvr("list", "--multi-turn", "--json").stdout)] == MULTI_TURN


@pytest.mark.parametrize("env_id", ALL)
def test_show_prints_the_knobs_and_the_exact_prompt(rlvr, env_id):
    shown = rlvr("show", env_id, "-d", 1, "--seed", 4).stdout
    assert generate(env_id, 1, difficulty=1, seed=4)[0].prompt in shown
    assert all(knob["description"] in shown for knob in describe(find(env_id))["knobs"])


def test_show_gives_json(rlvr):
    assert json.loads(rlvr("show", "sudoku", "--json").stdout)["knobs"] == describe(find("sudoku"))["knobs"]


@pytest.mark.parametrize(("name", "separator"), [("sudoku", None), ("countdown", None), ("mazewalk", ", ")])
def test_a_person_can_win(rlvr, monkeypatch, name, separator):
    answer = generate(name, 1, seed=5)[0].answer
    monkeypatch.setattr("sys.stdin", io.StringIO((answer.replace(separator, "\n") if separator else answer) + "\n\n"))
    result = rlvr("play", name, "--seed", 5)
    assert result.returncode == 0 and result.stdout.endswith("Correct.\nReward: 1\n")


def test_play_shows_the_answer_only_after_a_loss(rlvr, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("7\n"))
    assert "One right answer" in rlvr("play", "orderstatistic").stdout
    result = rlvr("play", "mastermind")
    assert result.returncode == 1 and "One right answer" not in result.stdout


def test_generate_spreads_the_count_over_envs_and_levels(rlvr):
    arguments = (
        "generate",
        "futoshiki",
        "sudoku",
        "rlvr/Maze-v0",
        "--count",
        30,
        "--difficulty",
        "0-4",
        "--split",
        "test",
        "--seed",
        3,
    )
    assert rlvr(*arguments, "--out", "test.jsonl").stdout == ""
    problems = load_problems("test.jsonl")
    assert problems == generate(["Futoshiki", "Sudoku", "Maze"], 30, difficulty=range(5), split="test", seed=3)
    assert set(Counter((problem.env_id, problem.difficulty) for problem in problems).values()) == {2}
    assert rlvr(*arguments).stdout == Path("test.jsonl").read_text()
    assert_one_line_error(rlvr(*arguments, "--out", "test.jsonl"), "--overwrite")
    assert rlvr(*arguments, "--out", "test.jsonl", "--overwrite").returncode == 0


def test_a_knob_goes_to_the_envs_that_have_it(rlvr):
    rlvr("generate", "mazewalk", "sudoku", "-n", 2, "-k", "fog=True", "-k", "blanks=7", "-o", "out.jsonl")
    walk, sudoku = load_problems("out.jsonl")
    assert "Fog" in walk.prompt and sudoku.prompt.split("\n\n")[1].count("_") == 7


def test_score_matches_by_id_in_another_process(fresh_python, tmp_path):
    first, second, walk, _ = problems = generate(["Arithmetic", "Countdown", "MazeWalk", "SAT"], 4)
    save_problems(problems, tmp_path / "problems.jsonl")
    replies = [
        {"id": walk.id, "reply": [tagged(move) for move in walk.answer.split(", ")]},
        {"id": second.id, "reply": ""},
        {"id": first.id, "response": tagged(first.answer)},
        {"id": first.id, "reply": tagged("\ud800\x1b[2J")},
    ]
    write_lines(tmp_path / "replies.jsonl", replies)
    result = fresh_python("-m", "rlvr_envs", "score", "problems.jsonl", "replies.jsonl", "--json", "-o", "out.jsonl")
    summary = json.loads(result.stdout)
    assert (summary["overall"]["accuracy"], summary["problems_without_reply"]) == (0.5, 1)
    assert [row["status"] for row in read_lines(tmp_path / "out.jsonl")] == ["correct", "no_answer", "correct", "wrong"]


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ({"id": "other", "reply": "1"}, "no problem has the id 'other'"),
        ({"text": "1"}, "no 'reply' key"),
        ({"reply": {"content": "1"}}, "must be text"),
        ({"reply": ["1", "2"]}, "takes one reply"),
    ],
)
def test_a_bad_reply_row_stops_the_scoring(rlvr, reply, message):
    problems = generate("Arithmetic", 1)
    save_problems(problems, "problems.jsonl")
    write_lines("replies.jsonl", [{"id": problems[0].id, "reply": "1"}, {"id": problems[0].id} | reply])
    assert_one_line_error(rlvr("score", "problems.jsonl", "replies.jsonl", "-o", "out.jsonl"), "line 2", message)
    assert not Path("out.jsonl").exists()


def test_one_id_with_two_specs_is_ambiguous(rlvr):
    problems = generate("Maze", 1) + generate("Maze", 1, answer_format="plain")
    save_problems(problems, "problems.jsonl")
    write_lines("replies.jsonl", [{"id": problems[0].id, "reply": "up"}])
    assert_one_line_error(rlvr("score", "problems.jsonl", "replies.jsonl"), "two different verifier specs")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("frobnicate", "frobnicate"),
        ("list --family nope", "'grids'"),
        ("show", "ID"),
        ("show sodoku", "did you mean rlvr/Sudoku-v0?"),
        ("show sudoku -d 99", "0 to 9"),
        ("show sudoku -k blanks", "blanks=40"),
        ("show sudoku -k split=test", "unknown argument"),
        ("generate", "at least one env"),
        ("generate maze --count 0", "--count"),
        ("generate maze -d 4-2", "0-4"),
        ("generate maze --split dev", "'validation'"),
        ("generate maze -k mvoes=3", "the knobs are moves"),
        ("score a.jsonl b.jsonl -o .", "not a regular file"),
        ("generate maze -o data.csv", "JSON Lines"),
        ("generate arithmetic -d 0 -n 500 --split test -o out.jsonl", "of 500 distinct problems"),
        ("score missing.jsonl also.jsonl", "cannot read missing.jsonl"),
        ("score ~nobody-here/a.jsonl b.jsonl", "cannot read"),
        ("score a.jsonl b.jsonl --out b.jsonl --overwrite", "would replace b.jsonl"),
        ("eval maze", "--model"),
        ("eval -m x", "--data"),
        ("eval maze -m x --reward lots", "'dense'"),
        ("eval maze -m x --base-url localhost:1", "http://"),
        ("eval maze -m x --chat-template-kwargs [1]", "JSON object"),
        ("audit maze -d 50", "0 to 12"),
    ],
)
def test_a_mistake_gives_one_line_and_leaves_no_file(rlvr, tmp_path, command, message):
    assert_one_line_error(rlvr(*command.split()), message)
    assert not list(tmp_path.iterdir())
