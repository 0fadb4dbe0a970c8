import json
import shutil
from pathlib import Path

import pytest

from tests.evaluation.test_eval import perfect, scripted
from tests.helpers import FIXTURES, assert_one_line_error, write_lines
from tests.rollout.model_server import completion

OLD = FIXTURES / "eval_v1"


def failing_first(episodes):
    return scripted(*[completion("no")] * episodes)


def test_pairing_shows_a_gain_that_the_runs_own_intervals_hide(evaluate, rlvr):
    arguments = ("arithmetic", "-n", 40, "--concurrency", 1)
    a, b = (evaluate(failing_first(wrong), *arguments, out=out).results for wrong, out in ((20, "a"), (14, "b")))
    assert b["overall"]["interval"][0] < a["overall"]["interval"][1]
    result = rlvr("compare", "a", "b")
    assert result.stdout.splitlines()[-1].split() == "all 40 50.0% 65.0% +15.0 +5.0 to +27.5 6 0".split()
    assert result.stderr == ""


def test_envs_and_levels_are_compared_apart(evaluate, rlvr):
    arguments = ("arithmetic", "mazewalk", "-d", "0-1", "-n", 8)
    evaluate(perfect, *arguments, out="a")
    evaluate(lambda body: completion("no") if "Walk" in str(body) else perfect(body), *arguments, out="b")
    found = json.loads(rlvr("compare", "a", "b", "--json").stdout)
    assert [group["difference"] for group in (*found["by_env"], found["iqm"])] == [0, -1, -0.5]
    low, high = found["by_env"][0]["interval"]
    assert low == -high < -0.5  # Four equal pairs prove little.
    assert rlvr("compare", "a", "b", "--by-level").stdout.count("rlvr/MazeWalk-v0") == 2


def test_other_settings_other_problems_and_failures_are_warned_of(evaluate, rlvr):
    evaluate(perfect, "arithmetic", "-n", 3, out="a")
    evaluate(scripted((500, "down")), "arithmetic", "-n", 3, "--max-tokens", 9, "-m", "other", out="b")
    assert rlvr("compare", "a", "b").stderr.splitlines() == [
        "Warning: max_tokens differs: 1024 in A, and 9 in B.",
        "Warning: 1 of the problems of A are not in the other run, and are left out.",
        "Warning: B lacks 1 of its episodes, whose requests failed.",
    ]


def test_one_id_for_two_questions_is_no_pair(evaluate, rlvr):
    for out in "ab":
        write_lines(f"{out}.jsonl", [{"id": "1", "question": f"How much is {out}?", "answer": "1"}])
        evaluate(lambda _: completion("1"), "--data", f"{out}.jsonl", out=out)
    assert_one_line_error(rlvr("compare", "a", "b"), "share no problem")


def test_results_of_format_1_still_open(evaluate, rlvr):
    evaluate(perfect, "--data", OLD / "problems.jsonl", "--samples", 2)
    found = json.loads(rlvr("compare", OLD, "run", "--json").stdout)["overall"]
    assert (found["a"], found["b"]) == (json.loads((OLD / "results.json").read_text())["overall"]["accuracy"], 1)


def test_files_as_people_save_them_read_the_same(rlvr):
    shutil.copytree(OLD, "saved")
    for file, encoding in zip(sorted(Path("saved").iterdir()), ("utf-8-sig", "utf-16", "utf-8-sig"), strict=True):
        file.write_bytes(file.read_text().replace("\n", " \r\n\r\n").encode(encoding))
    assert rlvr("compare", OLD, "saved", "--json").stdout == rlvr("compare", OLD, OLD, "--json").stdout != ""


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("results.json", lambda text: text.replace('"format_version": 1', '"format_version": 2'), "format_version"),
        ("results.json", lambda text: "", "one JSON object"),
        ("transcripts.jsonl", lambda text: text[:-20], "line 6"),
        ("transcripts.jsonl", lambda text: text.replace('"correct":', '"right":'), "`correct`"),
        ("transcripts.jsonl", lambda text: "", "no episodes"),
        ("problems.jsonl", lambda text: text.partition("\n")[2], "lacks the problem"),
    ],
)
def test_a_damaged_folder_gives_one_line(rlvr, name, change, message):
    shutil.copytree(OLD, "run")
    Path("run", name).write_text(change(Path("run", name).read_text()))
    for command in (("compare", OLD, "run"), ("report", "run")):
        assert_one_line_error(rlvr(*command), name, message)
    assert not Path("report.html").exists()


def test_other_folders_are_named_for_what_they_are(rlvr):
    Path("run/unfinished").mkdir(parents=True)
    assert_one_line_error(rlvr("compare", OLD, "run"), "--resume")
    assert_one_line_error(rlvr("compare", OLD, FIXTURES / "run_v1" / "run"), "not a folder from `rlvr eval`")
    assert_one_line_error(rlvr("report", "nowhere"), "not a folder from")
