"""Several datasets in one evaluation."""

import json
import shutil
from pathlib import Path

import pytest

from rlvr_envs import load_problems
from rlvr_envs.data.data_files import named
from tests.evaluation.test_eval import scripted
from tests.helpers import assert_one_line_error, read_lines, write_lines
from tests.rollout.model_server import completion

TWO = ("--data", "a/test.jsonl", "--data", "b/test.jsonl")


def write_sums(path, numbers, **more):
    Path(path).parent.mkdir(exist_ok=True)
    rows = ({"id": str(at), "question": f"What is {n} + {n}?", "answer": 2 * n} for at, n in enumerate(numbers))
    write_lines(path, [row | more for row in rows])


def knows_small_sums(body):
    number = int(body["messages"][0]["content"].split()[2])
    return completion(f"\\boxed{{{2 * number if number < 10 else 0}}}")


def accuracies(summary, key="accuracy"):
    return {group["file"]: group[key] for group in summary["by_file"]}


@pytest.fixture
def two(rlvr):
    """Their names and their ids are the same."""
    write_sums("a/test.jsonl", [1, 3, 4])
    write_sums("b/test.jsonl", [5, 11, 12, 13])


def test_math_short_answers_and_code_are_played_together_and_reported_apart(evaluate, rlvr):
    write_lines("math.jsonl", [{"problem": f"What is {n}/8 + {n}/8?", "answer": f"\\frac{{{n}}}{{4}}"} for n in (1, 3)])
    Path("trivia.csv").write_text(
        "metadata,problem,answer\n{},Who wrote Emma?,Jane Austen\n{},Who is Emma?,Woodhouse\n"
    )
    test = "def check(f):\n    assert f(2) == 4\n    assert f(5) == 10\n"
    code = {"prompt": 'def double(n):\n    """Twice n."""\n', "canonical_solution": "    return 2 * n\n"}
    write_lines("code.jsonl", [{"task_id": "T/0", "entry_point": "double", "test": test} | code])

    def respond(body):
        if "double" in (asked := body["messages"][0]["content"]):
            return completion("```python\ndef double(n):\n    return n\n```")
        return completion("\\boxed{Jane Austen}" if "Emma" in asked else "\\boxed{0.25}" if "1/8" in asked else "3/4")

    run = evaluate(respond, "--data", "math.jsonl", "--data", "trivia.csv", "--data", "code.jsonl")
    assert list(accuracies(run.results).items()) == [("math.jsonl", 1), ("trivia.csv", 0.5), ("code.jsonl", 0)]
    rows = [line.split() for line in run.stdout.splitlines()[1:]]
    assert [(row[0], next(cell for cell in row if "%" in cell)) for row in rows] == [
        ("math.jsonl", "100.0%"),
        ("trivia.csv", "50.0%"),
        ("code.jsonl", "0.0%"),
        ("all", "60.0%"),
    ]
    first, *_, last = read_lines("run/transcripts.jsonl")
    assert (first["answer"], last["id"], last["file"]) == ("0.25", "T/0", "code.jsonl")


def test_files_with_the_same_name_and_ids_stay_apart_and_score_again(evaluate, rlvr, two):
    run = evaluate(knows_small_sums, *TWO, "--samples", 2)
    assert accuracies(run.results) == {"a/test.jsonl": 1, "b/test.jsonl": 0.25}
    assert accuracies(run.results, "problems") == {"a/test.jsonl": 3, "b/test.jsonl": 4}
    assert len({problem.id for problem in load_problems("run/problems.jsonl")}) == 7
    again = json.loads(rlvr("score", "run/problems.jsonl", "run/transcripts.jsonl", "--json").stdout)
    assert (again["overall"]["correct"], again["overall"]["episodes"]) == (8, 14)
    assert again["by_file"] == run.results["by_file"]


def test_each_file_has_its_own_levels_and_guessing_baseline(evaluate, rlvr):
    write_lines("same.jsonl", [{"question": f"What is {n} over {n}?", "answer": 1} for n in range(2, 6)])
    write_lines(
        "sums.jsonl", [{"question": f"What is {n} + {n}?", "answer": 2 * n, "level": n % 2} for n in range(1, 5)]
    )
    run = evaluate(knows_small_sums, "--data", "same.jsonl", "--data", "sums.jsonl")
    assert accuracies(run.results, "guessing") == {"same.jsonl": 1, "sums.jsonl": 0}
    assert [line.split()[0] for line in run.stdout.splitlines()[1:]] == ["same.jsonl", *["sums.jsonl"] * 3, "all"]


def test_the_count_is_shared_out_and_no_file_is_dropped(evaluate, two):
    assert list(accuracies(evaluate(knows_small_sums, *TWO, "-n", 3).results, "problems").values()) == [2, 1]
    assert list(accuracies(evaluate(knows_small_sums, *TWO, "-n", 99, out="all").results, "problems").values()) == [
        3,
        4,
    ]
    assert_one_line_error_after_notes(evaluate(knows_small_sums, *TWO, "-n", 1, out="few"), "at least 2")
    missing = evaluate(knows_small_sums, *TWO, "--data", "gone.jsonl", out="missing")
    assert_one_line_error_after_notes(missing, "gone.jsonl")
    assert missing.requests == [] and not Path("missing").exists()


def assert_one_line_error_after_notes(result, fragment):
    result.stderr = result.stderr.splitlines(keepends=True)[-1]
    assert_one_line_error(result, fragment)


def test_rows_that_are_left_out_are_counted_for_each_file(evaluate, two):
    with Path("b/test.jsonl").open("a") as file:
        file.write("{broken\n")
    run = evaluate(knows_small_sums, *TWO, "--skip-bad-rows")
    assert [file["rows_skipped"] for file in run.results["data_files"]] == [0, 1]
    assert "1 of the rows of b/test.jsonl" in run.stderr


def test_several_files_resume_only_with_all_of_them(evaluate, two):
    whole = evaluate(knows_small_sums, *TWO, out="whole")
    evaluate(scripted(completion("\\boxed{2}"), (404, "gone")), *TWO, "--concurrency", 1)
    assert evaluate(knows_small_sums, *TWO[:2], "--resume").returncode == 1
    rest = evaluate(knows_small_sums, *TWO, "--resume")
    assert (len(rest.requests), rest.stdout) == (6, whole.stdout)
    assert read_lines("run/transcripts.jsonl") == read_lines("whole/transcripts.jsonl")


def test_compare_pairs_each_file_even_with_a_run_on_one_of_them(evaluate, rlvr, two):
    shutil.copy("a/test.jsonl", "copy.jsonl")
    evaluate(knows_small_sums, *TWO, "--data", "copy.jsonl", out="x")
    evaluate(lambda _: completion("\\boxed{22}"), "--data", "copy.jsonl", *TWO, out="y")
    evaluate(lambda _: completion("\\boxed{22}"), *TWO[2:], out="z")
    found = json.loads(rlvr("compare", "x", "y", "--json").stdout)
    assert accuracies(found, "difference") == {"a/test.jsonl": -1, "b/test.jsonl": 0, "copy.jsonl": -1}
    for flags in ((), ("--by-level",)):
        assert all(name in rlvr("compare", "x", "y", *flags).stdout for name in accuracies(found, "a"))
    assert accuracies(json.loads(rlvr("compare", "x", "z", "--json").stdout), "problems") == {"b/test.jsonl": 4}


def test_a_file_is_named_by_as_little_of_its_path_as_tells_it_apart(rlvr):
    paths = ["x/a/test.csv", "y/a/test.csv", "b/test.csv", "b/../b/test.csv", "b/other.csv"]
    assert list(named(paths)) == ["x/a/test.csv", "y/a/test.csv", "b/test.csv", "other.csv"]


def test_a_run_that_the_first_release_began_on_own_data_resumes(evaluate):
    """It stored no list of files, and specs without the question."""
    write_sums("sums.jsonl", [1, 3, 4])
    arguments = ("--data", "sums.jsonl", "--concurrency", 1)
    evaluate(scripted(completion("\\boxed{2}"), (404, "gone")), *arguments)
    header = json.loads(Path("run/unfinished/settings.json").read_text())
    write_lines("run/unfinished/settings.json", [{name: header[name] for name in list(header)[:3]}])
    rows = read_lines("run/unfinished/problems.jsonl")
    specs = [json.loads(row["verifier"]) | {"args": {"gold": row["answer"]}} for row in rows]
    write_lines(
        "run/unfinished/problems.jsonl", [row | {"verifier": spec} for row, spec in zip(rows, specs, strict=True)]
    )
    write_sums("other.jsonl", [1, 3, 5])
    assert "other problems" in evaluate(knows_small_sums, "--data", "other.jsonl", "--resume").stderr
    for requests in (2, 0):
        run = evaluate(knows_small_sums, *arguments, "--resume")
        assert (len(run.requests), run.results["overall"]["correct"]) == (requests, 3)
