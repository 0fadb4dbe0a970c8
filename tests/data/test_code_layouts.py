"""Public datasets of code, in the shapes that their makers' loaders read."""

import base64
import json
import pickle
import zlib

import pytest

from rlvr_envs import RlvrError, load_problems, save_problems, score
from rlvr_envs.data.code import packed
from rlvr_verifiers import SandboxError
from rlvr_verifiers.extraction import reply_giving
from rlvr_verifiers.reading.fences import fenced
from rlvr_verifiers.sandbox import packages
from rlvr_verifiers.spec import Spec
from tests.helpers import FIXTURES, read_lines

LAYOUTS = FIXTURES / "layouts"
METHOD = "class Solution:\n    def {}"
ANSWERS = {
    "livecodebench.jsonl": [
        METHOD.format("total(self, nums: List[int]): return reduce(add, nums)"),
        "        return a * b",
        "print(2 * int(input()))",
    ],
    "verl_code.parquet": ["print(2 * int(input()))", "def is_even(n): return 1 - n % 2", "print(int(input()) + 1)"],
}
WITH_REFERENCES = (
    "humaneval_plus",
    "humaneval_plus_numpy",
    "mbpp_plus",
    "leetcode_dataset",
    "rllm_leetcode",
    "cruxeval",
)


def passes(problem, code):
    return score(problem, fenced(code, "python")).correct


@pytest.mark.parametrize("name", [*ANSWERS, *(f"{name}.jsonl" for name in WITH_REFERENCES)])
def test_only_its_own_answer_passes_a_row_also_once_it_is_stored(name, tmp_path):
    save_problems(load_problems(LAYOUTS / name), tmp_path / "saved.jsonl")
    problems = load_problems(tmp_path / "saved.jsonl")
    answers = ANSWERS.get(name) or [problem.answer for problem in problems]
    assert len(problems) == 3
    for place, problem in enumerate(problems):
        own, other = (
            reply_giving(answers[at], Spec.read(problem.verifier).verifier, "tags") for at in (place, place - 1)
        )
        assert score(problem, own)
        assert not any(score(problem, reply) for reply in ("", problem.prompt, problem.question, other))


def test_the_questions_hold_the_task_and_the_signature():
    for name in ("leetcode_dataset", "rllm_leetcode", "mbpp_plus"):
        question = load_problems(LAYOUTS / f"{name}.jsonl")[0].question
        assert question.startswith("Half of n") and "def halve(" in question
        assert "import" not in question and "halve(10)" not in question


@pytest.mark.parametrize("name", ["humaneval_plus", "mbpp_plus"])
def test_evalplus_runs_its_further_inputs(name):
    assert not passes(load_problems(LAYOUTS / f"{name}.jsonl")[0], "def halve(n): return round(n / 2)")


def mbpp_plus(solution, assertion, inputs, **more):
    row = {"prompt": f'"""\nDo it.\n{assertion}\n"""\n', "entry_point": "f", "canonical_solution": solution}
    [problem] = load_problems([row | {"assertion": assertion, "base_input": inputs, "plus_input": {}, **more}])
    return problem


@pytest.mark.parametrize(
    ("solution", "assertion", "inputs", "right", "wrong"),
    [
        ("x + (0,)", "f((1,)) == (1, 0)", [[[2]], [[3, 4]]], "(*x, 0)", "[*x, 0]"),
        ("len(set(x))", "f([(1, 2)]) == 1", [[[[1], [1]]], [[[1], [2]]]], "len({*x})", "len(x)"),
        ("x | {0}", "f({1}) == {0, 1}", [[[2]], [[]]], "x.union([0])", "x"),
        ("x[1]", "f({1: (2,)}) == (2,)", [[{"1": [3]}], [{"1": [4]}]], "x.get(1)", "list(x[1])"),
        ("abs(x)", "f(1j) == 1", [["(3+4j)"], ["2"]], "(x.real**2 + x.imag**2) ** 0.5", "x.real"),
        ("list(set(x))", "set(f([1])) == set([1])", [[[1, 2]], [[3]]], "sorted(x)[::-1]", "x[:1]"),
        ("re.match('a', x)", "f('a')", [["ab"], ["b"]], "x[0] == 'a'", "True"),
        ("[x / 3, None]", "f(3) == [1, None]", [[1], [2]], "[x * 0.33333333, None]", "[x * 0.333, None]"),
        ("x and f(x - 1) + 2", "f(1) == 2", [[2], [3]], "2 * x", "x and 2"),
        ("1 // x", "f(1) == 1", [[0], [2], [-1]], "x and 1 // x", "0"),
        ("x.pop() + len(x)", "f([1]) == 1", [[[5, 1]], [[7]]], "x[-1] + len(x) - 1", "x[-1]"),
        ("7**x", "f(1) == 7", [[2], [90_000]], "pow(7, x)", "7**x + (x > 9)"),
    ],
)
def test_evalplus_inputs_get_their_types_back_and_results_are_compared_as_its_tests_do(
    solution, assertion, inputs, right, wrong
):
    problem = mbpp_plus(f"import re\ndef f(x): return {solution}", f"assert {assertion}", inputs)
    assert passes(problem, f"def f(x): return {right}") and not passes(problem, f"def f(x): return {wrong}")


def test_evalplus_keeps_to_atol_and_the_contract_over_a_thousand_inputs():
    contract = '\n    assert x >= 0, "invalid inputs" # $_CONTRACT_$\n'
    inputs = [[n] for n in range(-5, 1_000)]
    problem = mbpp_plus("def f(x): return x / 7", "assert f(7) == 1", inputs, atol=0.01, contract=contract)
    assert passes(problem, "def f(x): return round(abs(x) / 7, 2)")
    assert not passes(problem, "def f(x): return x / 7 + (x == 999) / 50")


def test_evalplus_accepts_any_result_that_the_rows_own_helper_does():
    row = {
        "prompt": 'def square(x):\n    return x * x\ndef root(n):\n    """Either root."""\n',
        "entry_point": "root",
        "canonical_solution": "    return n**0.5\n",
        "test": "def check(candidate):\n    for n in 4, 9:\n        x = candidate(n)\n        assert square(x) == n\n",
        "base_input": [[4], [9]],
    }
    [problem] = load_problems([row])
    assert passes(problem, "    return -(n**0.5)") and not passes(problem, "    return 2")


def test_tests_that_need_a_missing_package_say_what_to_install(monkeypatch):
    rows = read_lines(LAYOUTS / "humaneval_plus_numpy.jsonl")
    with pytest.raises(SandboxError, match="pip install --target DIR absent`"):
        load_problems([row | {"test": row["test"].replace("numpy", "absent")} for row in rows])
    monkeypatch.setattr(packages, "_installed", lambda name: None)
    with pytest.raises(SandboxError, match="`pip install numpy`"):
        load_problems(rows)


def deflated(data):
    return base64.b64encode(zlib.compress(data)).decode()


def livecodebench(private):
    return read_lines(LAYOUTS / "livecodebench.jsonl")[0] | {"private_test_cases": private}


@pytest.mark.parametrize("protocol", [0, 2, 4, 5, None])
def test_livecodebench_uses_its_private_tests_however_large(protocol):
    count = 100_000 if protocol == 4 else 3
    text = json.dumps([{"input": json.dumps([7] * count), "output": str(7 * count), "testtype": "functional"}])
    [problem] = load_problems([livecodebench(text if protocol is None else deflated(pickle.dumps(text, protocol)))])
    assert passes(problem, "        return sum(nums)") and not passes(problem, "        return sum(nums[:2])")


class Touches:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


def test_a_pickle_is_never_run_and_may_not_expand_without_end(tmp_path, monkeypatch):
    monkeypatch.setattr(packed, "MAX_ROW_BYTES", 1 << 20)
    monkeypatch.setattr(packed, "_FREE_BYTES", 2 << 20)
    faults = {
        deflated(pickle.dumps(Touches(tmp_path / "ran"))): "one text",
        deflated(pickle.dumps(["[]", "a list, not a text"])): "one text",
        deflated(pickle.dumps("x" * (2 << 20))): "past the limit of 1 MB",
        deflated(pickle.dumps(str(list(range(99)))))[:-12]: "cut off",
    }
    for private, reason in faults.items():
        with pytest.raises(RlvrError, match=reason):
            load_problems([livecodebench(private)])
    assert not list(tmp_path.iterdir())
    with pytest.raises(RlvrError, match=r"row 3: .*past the limit"):
        load_problems([livecodebench(deflated(pickle.dumps("[" + " " * 900_000 + "]")))] * 3)


CASES = [{"input": "1", "output": "2"}, {"input": "3", "output": "6"}]
PROGRAM, FUNCTION = "print(2 * int(input()))", "def twice(n): return 2 * n"
CHECK = "def check(candidate):\n    assert candidate(n = 1) == 2\n    assert candidate(n = 3) == 6\n"
CHAT = [{"role": "user", "content": "Double it."}]


@pytest.mark.parametrize(
    ("tests", "code"),
    [
        ({"inputs": ["1", "3"], "outputs": ["2", "6"], "fn_name": None}, PROGRAM),
        ({"inputs": ["1", "3"], "outputs": ["2", "6"], "fn_name": "twice"}, FUNCTION),
        ([case | {"type": "stdin_stdout"} for case in CASES], PROGRAM),
        ([case | {"testtype": "functional", "metadata": {"func_name": "twice"}} for case in CASES], FUNCTION),
        ([{"type": "function_call", "fn_name": "twice", "input": [n], "output": [2 * n]} for n in (1, 3)], FUNCTION),
        ({"functional": f"{CHECK}\ncheck(Solution().twice)"}, METHOD.format("twice(self, n): return n + n")),
        ({"import_prefix": "import math\n", "test_code": CHECK, "entry_point": "Solution().twice"}, FUNCTION),
    ],
)
def test_tests_are_read_wherever_a_library_keeps_them(tests, code):
    for row in (
        {"prompt": CHAT, "reward_model": {"style": "rule", "ground_truth": json.dumps(tests)}},
        {"responses_create_params": {"input": CHAT}, "verifier_metadata": {"unit_tests": tests}},
        {"problem": "Double it.", "tests": json.dumps(tests)},
    ):
        [problem] = load_problems([row])
        assert problem.question.startswith("Double it.")
        assert passes(problem, code) and not passes(problem, "print(2)\ndef twice(n): return 2")


def method(header, inputs, outputs, question="Do it."):
    tests = {"fn_name": "f", "inputs": inputs, "outputs": outputs}
    return {"question": question, "starter_code": METHOD.format(f"f(self, {header}:\n        "), "input_output": tests}


@pytest.mark.parametrize(
    ("row", "right", "wrong"),
    [
        (method("x: ListNode) -> Optional[ListNode]", [[[1, 2, 3]], [[4]]], [[2, 3], []]), "x.next", "x"),
        (method("x: TreeNode) -> TreeNode", ["[1,null,2,3]", "[1,2]"], ["[2,3]", "[]"]), "x.right", "TreeNode(2)"),
        (method("x: List[ListNode]) -> int", [[[[1], [2]]], [[[5]]]], [3, 5]), "sum(n.val for n in x)", "x[0].val"),
        (method("x: str) -> str", [['"ab"'], ['"c"']], ['"ba"', '"c"']), "x[::-1]", "x"),
        (method("x) -> List[int]", ["1", "2"], ["[1]", "[2]"]), "(x,)", "x"),
        (method("x)", ["1", "2"], ["0.33333", "0.66667"], "Answers within 10-5 are accepted."), "x / 3", "x * 0.333"),
        (method("x)", ["50000", "2"], ["50000", "2"]), "x and cache(self.f)(x - 1) + 1 if x < 9 else x", "2"),
        (method("x)", ["50000", "2"], ["50000", "2"]), "x and self.f(x - 1) + 1", "2"),
    ],
)
def test_methods_get_leetcodes_values(row, right, wrong):
    [problem] = load_problems([row])
    assert passes(problem, f"        return {right}") and not passes(problem, f"        return {wrong}")


def test_leetcode_tests_get_their_helpers_back_and_floats_their_tolerance():
    lists = "    assert is_same_list(candidate(x = list_node([1, 2])), list_node([2]))\n"
    floats = "    assert candidate(x = 1) == 0.33333\n    assert candidate(x = 2) == 0.66667\n"
    for tests, right, wrong in ((lists, "x.next", "x"), (floats, "x / 3", "x / 3.1")):
        row = {
            "problem": "Answers within 10-5 will be accepted.",
            "solutions": METHOD.format(f"f(self, x): return {right}"),
        }
        [problem] = load_problems(
            [row | {"tests": {"functional": f"def check(candidate):\n{tests}\ncheck(Solution().f)"}}]
        )
        assert passes(problem, problem.answer) and not passes(problem, f"        return {wrong}")


def test_tests_written_with_numpy_are_run_and_an_empty_list_is_close_to_nothing():
    loop = "for x, wanted in zip([1, 3], [0.5, 1.5]): assert np.allclose({}(x), wanted)"
    humaneval = {"prompt": "def f(x):\n", "entry_point": "f"}
    humaneval["test"] = f"import numpy as np\ndef check(candidate):\n    {loop.format('candidate')}"
    mbpp = {"prompt": "Halve it.", "code": "def f(x): return x / 2", "test_list": ["assert f(2) == 1"]}
    for row in (humaneval, mbpp | {"test": f"import numpy as np\n{loop.format('f')}"}):
        [problem] = load_problems([row])
        assert passes(problem, "def f(x): return x * 0.5")
        assert not passes(problem, "def f(x): return 1 if x == 2 else []")
