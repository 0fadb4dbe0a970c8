import gzip
import json

import numpy as np
import pytest

from rlvr_envs import Problem, RlvrError, generate, load_problems, save_problems, score
from tests.helpers import ALL, FIXTURES, tagged, write_lines

PROBLEMS = generate(["Arithmetic", "Zebra"], 3)
ROWS = [problem.to_row() for problem in PROBLEMS]
CLEAN = "".join(json.dumps(row) + "\n" for row in ROWS)


@pytest.mark.parametrize("name", ["data.jsonl", "new folder/data.jsonl.gz"])
def test_every_env_survives_a_round_trip(tmp_path, name):
    problems = generate(ALL, len(ALL))
    save_problems(problems, tmp_path / name)
    assert load_problems(tmp_path / name) == problems
    assert len(set(problems)) == len(problems)


def test_rows_of_all_tasks_have_one_schema():
    rows = [problem.to_row() for problem in generate(ALL, len(ALL))]
    assert len({tuple((key, type(value)) for key, value in row.items()) for row in rows}) == 1


@pytest.mark.parametrize(("name", "count"), [("problems_v1.jsonl", 14), ("code_and_agents_v1.jsonl.gz", 16)])
def test_format_version_1_still_opens_and_scores(name, count):
    problems = load_problems(FIXTURES / name)
    assert len(problems) == count
    assert all(score(problem, tagged(problem.answer)) and not score(problem, tagged("0")) for problem in problems)


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode(),
        ("\n" + CLEAN.replace("\n", "  \n\n")).encode(),
        CLEAN.rstrip().encode(),
        b"".join(line.encode("utf-8-sig") for line in CLEAN.splitlines(keepends=True)),
        gzip.compress(CLEAN.encode()),
        json.dumps(ROWS, indent=2).encode(),
        "\n".join(json.dumps(row, indent=2, sort_keys=True) for row in ROWS).encode(),
        json.dumps([row | {"verifier": json.loads(row["verifier"]), "mine": 1} for row in ROWS]).encode(),
        json.dumps([row | {"difficulty": "2", "format_version": 1.0} for row in ROWS]).encode(),
    ],
    ids=range(11),
)
def test_files_as_people_save_them_read_the_same(tmp_path, data):
    (tmp_path / "data").write_bytes(data)
    assert load_problems(tmp_path / "data") == PROBLEMS


def test_a_row_may_hold_numpy_values():
    row = ROWS[0] | {"difficulty": np.int64(2), "worked_steps": np.array(ROWS[0]["worked_steps"])}
    assert Problem.from_row(row) == PROBLEMS[0]


@pytest.mark.parametrize(
    ("second_row", "message"),
    [
        ([1], "expected a JSON object"),
        ({"question": "?"}, "not a problem row"),
        (ROWS[1] | {"format_version": 3}, "upgrade"),
        (ROWS[1] | {"verifier": "{"}, "not valid JSON"),
        (ROWS[1] | {"verifier": {"kind": "number", "version": 1, "args": {"value": ""}}}, ROWS[1]["id"]),
    ],
)
def test_a_bad_row_is_named_by_its_line(tmp_path, second_row, message):
    write_lines(tmp_path / "data.jsonl", [ROWS[0], second_row])
    with pytest.raises(RlvrError, match=f"line 2: .*{message}"):
        load_problems(tmp_path / "data.jsonl")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (CLEAN.encode()[:-20], "line 3: not valid JSON"),
        (CLEAN.encode() + '{"a": "é"}'.encode("cp1252"), "line 4: not UTF-8"),
        (b'{"a":' * 100_000, "line 1: not valid JSON"),
        (gzip.compress(CLEAN.encode())[:-20], "cannot read"),
    ],
    ids=range(4),
)
def test_a_damaged_file_is_an_error(tmp_path, data, message):
    (tmp_path / "data").write_bytes(data)
    with pytest.raises(RlvrError, match=message):
        load_problems(tmp_path / "data")


def test_nothing_is_overwritten_unasked_or_half_written(tmp_path):
    def failing():
        yield PROBLEMS[0]
        raise OSError(28, "No space left on device")

    path = tmp_path / "data.jsonl"
    save_problems(PROBLEMS, path)
    with pytest.raises(RlvrError, match="exists"):
        save_problems([], path)
    with pytest.raises(RlvrError, match="No space left"):
        save_problems(failing(), path, overwrite=True)
    assert list(tmp_path.iterdir()) == [path] and load_problems(path) == PROBLEMS
