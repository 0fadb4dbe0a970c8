import json
import sqlite3
from contextlib import closing

import gymnasium as gym
import pytest

from rlvr_envs import RlvrError, load_problems, save_problems, score
from rlvr_envs.core.problem import with_scoring
from rlvr_verifiers.reading.fences import fenced
from tests.helpers import read_lines, write_lines

ADD = "print(sum(map(int, input().split())))"
CASES = {"input": ["1 2\n", "3 4\n"], "output": ["3\n", "7\n"]}


@pytest.mark.parametrize(("name", "rows"), [("humaneval", 81), ("mbpp", 99), ("verilog_eval", 30)])
def test_public_references_pass_whole_or_continued_and_an_empty_body_never_does(public_data, name, rows):
    problems = load_problems(public_data / f"{name}.jsonl", check_references=True, skip_bad_rows=True)
    assert len(problems) == rows and all("shows every test" in reason for reason in problems.skipped)
    by_id = {str(row["task_id"]): row for row in read_lines(public_data / f"{name}.jsonl")}
    # Loading has run every row's reference.
    for problem in list(problems)[::4]:
        row = by_id[problem.id]
        if name == "humaneval":
            assert score(problem, row["canonical_solution"]) and not score(problem, "    pass"), problem.id
        elif name == "verilog_eval":
            assert score(problem, row["reference"].partition(");")[2]), problem.id
        assert not score(problem, problem.prompt)


@pytest.mark.parametrize(
    "row",
    [
        {"question": "Add.", "input_output": json.dumps({"inputs": ["1 2", ["3 4"]], "outputs": ["3", 7]})},
        {"description": "Add.", "public_tests": CASES, "private_tests": {"input": [], "output": []}},
        {"Problem": "Add.", "Tests": [{"input": "1 2", "output": "3"}, {"stdin": "3 4", "expected_output": "7"}]},
        {"prompt": "Add.", "inputs": CASES["input"], "outputs": CASES["output"]},
    ],
)
def test_stdio_layouts(row):
    [problem] = load_problems([row])
    assert score(problem, fenced(ADD, "python")) and not score(problem, "print(3)")
    assert score(with_scoring(problem, reward="dense"), "print(3)").reward == 0.5
    [in_lua] = load_problems([row], verifier_options={"language": "lua"})
    assert "Lua" in in_lua.prompt and score(in_lua, "print(io.read('n') + io.read('n'))")


def test_examples_that_the_question_shows_earn_nothing():
    row = {"question": "Add. Input:\n1 2\nOutput:\n3", "tests": CASES}
    assert score(with_scoring(load_problems([row])[0], reward="dense"), "print(3)").reward == 0
    with pytest.raises(RlvrError, match="shows every test"):
        load_problems([row | {"tests": [["1 2", "3"]]}])


@pytest.mark.parametrize(
    "extra",
    [
        {"ground_truth": "4", "test_cases": None},
        {"solution": "4", "tests": "AMC"},
        {"gold": 4, "query": "x", "context": "y"},
    ],
)
def test_math_with_look_alike_columns_stays_math(extra):
    assert score(load_problems([{"problem": "2 + 2?"} | extra])[0], "4")


def test_apps_rows_that_call_a_function():
    tests = {"fn_name": "pair", "inputs": [[1], [2]], "outputs": [[[1, 1]], [[2, 2]]]}
    solution = "class Solution:\n    def pair(self, n) -> Tuple: return n, n"
    row = {"question": "Twice.", "input_output": json.dumps(tests), "solutions": json.dumps([solution])}
    [problem] = load_problems([row], check_references=True)
    row |= {"starter_code": "def pair(n):\n\t"}
    assert score(load_problems([row])[0], "    return [math.floor(n)] * 2")
    assert problem.answer == solution and not score(problem, "def pair(n): return [n]")


@pytest.fixture
def spider(tmp_path):
    (folder := tmp_path / "database" / "zoo").mkdir(parents=True)
    for name, rows in (("zoo", "('ape', 2), ('yak', 4)"), ("zoo2", "('emu', 2), ('hen', 2), ('ox', 4)")):
        with closing(sqlite3.connect(folder / f"{name}.sqlite")) as database:
            database.executescript(
                f"PRAGMA journal_mode=WAL; CREATE TABLE pet(name, legs); INSERT INTO pet VALUES {rows}"
            )
    queries = [
        "SELECT count(*) FROM pet",
        'SELECT name, legs FROM pet WHERE name != "order by" ORDER BY name DESC',
        "SELECT name FROM (SELECT * FROM pet ORDER BY name)",
    ]
    rows = [
        {"db_id": "zoo", "question": f"Question {n}?", "query": query, "sql": {}} for n, query in enumerate(queries)
    ]
    (tmp_path / "dev.json").write_text(json.dumps(rows))
    return tmp_path / "dev.json"


def test_spider_rows_carry_their_databases(spider, tmp_path):
    before = sorted(tmp_path.rglob("*"))
    save_problems(load_problems(spider, check_references=True), tmp_path / "saved.jsonl")
    assert sorted(tmp_path.rglob("*")) == sorted([*before, tmp_path / "saved.jsonl"])
    (tmp_path / "database").rename(tmp_path / "moved")
    count, ordered, unordered = load_problems(tmp_path / "saved.jsonl")
    assert "CREATE TABLE pet" in count.prompt and "ape" not in count.prompt
    assert score(count, "SELECT count(name) FROM pet") and not score(count, "SELECT 2 FROM pet LIMIT 1")
    assert score(ordered, "SELECT legs, name FROM pet ORDER BY 2 DESC") and not score(ordered, "SELECT * FROM pet")
    assert score(unordered, "SELECT name FROM pet ORDER BY 1 DESC")
    with pytest.raises(RlvrError, match=r"no database/zoo/zoo\.sqlite"):
        load_problems(spider)
    assert len(load_problems(spider, verifier_options={"databases": str(tmp_path / "moved")})) == 3


SCRIPT = "CREATE TABLE t(n); INSERT INTO t VALUES (1)"
NODE = {
    "text": "Depth.",
    "code": "class Node: pass\ndef depth(n): return 1",
    "test_list": ["assert depth(Node()) == 1"],
}


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        (NODE, "class Node"),
        (NODE | {"test_list": ["assert depth(1) == 2", "assert depth(2) == 3"]}, "the reference fails"),
        (NODE | {"test_list": ["assert not depth(1) == 2", "assert depth(2) != 3"]}, "does nothing passes"),
        (NODE | {"test_list": ["assert depth("]}, "not valid Python"),
        ({"prompt": "def f():", "entry_point": "f", "test": "x = 1"}, "does not define check"),
        ({"question": "?", "inputs": ["1"], "outputs": []}, "1 inputs but 0 outputs"),
        ({"question": "?", "inputs": ["1"], "outputs": [""]}, "every output is empty"),
        ({"question": "?", "db_id": "../x", "query": "SELECT 1"}, "not a plain name"),
        ({"question": "?", "context": SCRIPT, "query": "SELECT n FROM t WHERE n > 1"}, "gives no rows"),
        ({"question": "?", "context": SCRIPT, "query": "SELECT m FROM t"}, "no such column"),
        ({"task_id": "a", "prompt": "?", "reference": "module RefModule(inout y); endmodule"}, "inout"),
    ],
)
def test_a_row_that_cannot_be_supported_is_listed_with_the_reason(row, reason):
    [skipped] = load_problems([row], check_references=True, skip_bad_rows=True).skipped
    assert skipped.startswith("row 1: ") and reason in skipped


def test_a_broken_reference_met_while_scoring_names_its_problem():
    [problem] = load_problems([{"id": "q7", "question": "?", "context": SCRIPT, "query": "SELECT n FROM t"}])
    problem.verifier["args"]["query"] = "SELECT m FROM t"
    with pytest.raises(RlvrError, match=r"problem q7: .*no such column"):
        score(problem, "SELECT n FROM t")


def test_humaneval_from_the_command_line_and_as_an_env(rlvr):
    test = "def check(candidate):\n    assert True\n    assert candidate(1) == 2\n    assert candidate(2) == 4"
    row = {
        "prompt": 'def f(n):\n    """Double."""\n',
        "entry_point": "f",
        "test": test,
        "canonical_solution": "    return 2 * n",
    }
    write_lines("data.jsonl", [row | {"task_id": "T/0"}])
    write_lines("samples.jsonl", [{"task_id": "T/0", "completion": f"    return {body}\n"} for body in ("n + n", "2")])
    assert json.loads(rlvr("score", "data.jsonl", "samples.jsonl", "--json").stdout)["overall"]["accuracy"] == 0.5
    env = gym.make("rlvr/Dataset-v0", path="data.jsonl", reward="dense", sandbox="landlock")
    for reply, reward in ((None, 1), ("    return 2", 0.5), ("    pass", 0)):
        env.reset()
        assert env.step(reply or env.unwrapped.oracle())[1] == reward
