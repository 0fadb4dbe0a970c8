"""By default, no row is loaded on which doing nothing wins, or on which a right reply could get 0."""

import pytest

from rlvr_envs import RlvrError, load_problems, score
from rlvr_envs.core.problem import with_scoring
from rlvr_envs.data.code.statements import allowances_of
from rlvr_envs.data.unjudgeable import Unjudgeable
from rlvr_verifiers.reading.fences import fenced
from tests.helpers import FIXTURES


def program(question, *cases):
    return {"question": question, "tests": [{"input": given, "output": wanted} for given, wanted in cases]}


def mbpp(*tests):
    return {"text": "Do it.", "code": "def f(x): return x", "test_list": [f"assert {test}" for test in tests]}


def humaneval(docstring, *lines):
    test = "def check(candidate):\n" + "".join(f"    {line}\n" for line in lines)
    return {"prompt": f'def f(x):\n    """{docstring}"""\n', "entry_point": "f", "test": test}


def evalplus(result, *inputs):
    row = {"prompt": 'def f(x):\n    """f(1) is 2."""\n', "entry_point": "f", "base_input": [[x] for x in inputs]}
    return row | {"canonical_solution": f"    return {result}"}


def method(question, header, *cases):
    tests = [{"input": given, "output": wanted, "testtype": "functional"} for given, wanted in cases]
    row = {"question_content": question, "starter_code": f"class Solution:\n    def f(self, {header}:\n        "}
    return row | {"public_test_cases": tests, "metadata": {"func_name": "f"}}


def sql(query, rows="(1, 5), (2, 5), (3, 7)"):
    return {"question": "?", "context": f"CREATE TABLE t(n, k); INSERT INTO t VALUES {rows}", "query": query}


def verilog(body, ports="input [15:0] a, output y"):
    return {"task_id": body, "prompt": "?", "reference": f"module RefModule({ports}); {body} endmodule"}


SHOWN, CONSTANT = "shows every test", "one constant"
SOUND_AND_NOT = {
    "programs": (
        [
            program("Twice n (1 <= n <= 100).", ("1", "2"), ("50", "100")),
            program("Twice n. Input: 4 Output: 8", ("4", "8"), ("5", "10")),
            program("Twice n.", ("4", "8")),
        ],
        (program("Twice n.\nSample Input 1\n21\n\nSample Output 1\n42", ("21\r\n", "42\n")), SHOWN),
        (program("It prints `3` for `1 2`, and 7 for 3 4.", ("1 2", "3"), ("3 4", "7")), SHOWN),
        (program("Is it odd?", ("1", "YES"), ("3", "YES\n")), CONSTANT),
        (program("Is it odd? Print YES or NO in any case.", ("1", "YES"), ("3", "Yes")), CONSTANT),
        (program("Is it odd?", ("1", "No")), CONSTANT),
        (program("Twice n.", ("1", "2"), ("1\n", "3")), "no program passes"),
        (program("Twice n."), "no tests"),
        (program("Print a divisor. If there are several, print any.", ("6", "2"), ("9", "3")), "several outputs"),
        (program("This is an interactive problem.", ("6", "2"), ("9", "3")), "interactive"),
    ),
    "mbpp": (
        [mbpp("f(1) == 1", "f(2) == 2"), mbpp("f(1)", "not f(0)"), mbpp("set(f([1])) == {1}", "set(f([2])) == {2}")],
        (mbpp("f(1) == 1"), SHOWN),
        (mbpp("f('a') == 'a'", 'f("a")=="a"'), SHOWN),
        (mbpp("f(1) == 7", "7 == f(2)"), CONSTANT),
        (mbpp("f(1)", "f(2)"), CONSTANT),
        (mbpp("set(f(1)) == set([4, 5])", "set(f(2)) == {5, 4}"), CONSTANT),
        (mbpp("f(1) > 0", "f(2) < 5"), CONSTANT),
        (mbpp("f(1) != 3", "f(2) != 4"), "demand nothing"),
        (mbpp("f(1) == 1", "f(2) == hidden"), "NameError"),
    ),
    "humaneval": (
        [humaneval("f(1) == 2", "assert candidate(1) == 2", "for n in (2, 3): assert candidate(n) == 2 * n")],
        (
            humaneval(
                ">>> f([1, 2])\n3\n>>> f('a')\n0.5",
                "assert candidate([1,2]) == 3",
                'assert abs(candidate("a") - 0.5) < 1',
            ),
            SHOWN,
        ),
        (humaneval("For x = 21, the result is 42.", "assert True", "assert candidate(21) == 42"), SHOWN),
        (humaneval("Do it.", "assert True"), "demand nothing"),
        (humaneval("Do it.", "candidate(1) == 2", "candidate(2) == 4"), "demand nothing"),
        (humaneval("Do it.", "for n in range(9): assert candidate(n) == 'same'"), CONSTANT),
    ),
    "evalplus": (
        [evalplus("2 * x", 1, 2)],
        (evalplus("2 * x", 1), SHOWN),
        (evalplus("x > 0", 1, 2, 3), CONSTANT),
        (evalplus("x[0]", 1, 2), "takes none of the inputs"),
    ),
    "methods": (
        [method("Return their sum in any order.", "x)", ("[1, 2]", "3"), ("[4]", "4"))],
        (method('Input: s = "ab", k = 2\nOutput: true', "s, k)", ('"ab"\n2', "true")), SHOWN),
        (method("Return them in any order.", "x)", ("2", "[1, 2]"), ("1", "[1]")), "several outputs"),
        (method("Sort it.", "x) -> None", ("[2, 1]", "[1, 2]"), ("[3]", "[3]")), "returns nothing"),
        (method("Copy it.", "x: 'Node') -> int", ("[2, 1]", "2"), ("[3]", "1")), "Node"),
        (method("Find it.", "x: TreeNode, y: TreeNode)", ("[2, 1]\n1", "2"), ("[3]\n3", "1")), "as a list of values"),
    ),
    "sql": (
        [sql("SELECT count(*) FROM t"), sql("SELECT n FROM t WHERE k = (SELECT k FROM t ORDER BY k LIMIT 1)")],
        (sql("SELECT n FROM t WHERE n > 9"), "gives no rows"),
        (sql("SELECT count(*), max(n) FROM t WHERE n > 9"), "only NULL or 0"),
        (sql("SELECT m FROM t"), "no such column"),
        (sql("DELETE FROM t"), "one SELECT"),
        (sql("SELECT n FROM t", rows="("), "cannot be opened"),
        (sql("SELECT n + 1 FROM t WHERE n = (SELECT n FROM t ORDER BY k LIMIT 1)"), "subquery's LIMIT"),
    ),
    "verilog": (
        [verilog("assign y = ^a;"), verilog("assign y = 0;", ports="output y")],
        (verilog("assign y = ;"), "syntax error"),
        (verilog("assign y = absent;"), "absent"),
        (verilog("assign y = a * a == 3;"), "never change"),
        (verilog(""), "never 0 or 1"),
    ),
}


@pytest.mark.parametrize("kind", SOUND_AND_NOT)
def test_unsound_rows_are_left_out_with_their_reasons(kind):
    sound, *unsound = SOUND_AND_NOT[kind]
    problems = load_problems([*sound, *(row for row, _ in unsound)])
    assert len(problems) == len(sound), problems.skipped
    for number, (skipped, (_, reason)) in enumerate(zip(problems.skipped, unsound, strict=True), len(sound) + 1):
        assert skipped.startswith(f"row {number}: ") and reason in skipped


def test_a_guess_that_passes_the_hidden_tests_does_not_get_nearly_full_dense_reward():
    [problem] = load_problems([mbpp("f(1) == True", "f(2) == False")])
    assert score(with_scoring(problem, reward="dense"), "def f(x): return False").reward == 0.5


def test_a_file_of_examples_alone_is_refused():
    with pytest.raises(RlvrError, match=SHOWN):
        load_problems(FIXTURES / "layouts" / "samples_only_tests.jsonl")


def test_the_thorough_check_also_runs_each_reference():
    row = mbpp("f(1) == 1", "f(2) == 3")
    assert len(load_problems([row])) == 1
    with pytest.raises(RlvrError, match="the reference fails"):
        load_problems([row], check_references=True)


@pytest.mark.parametrize(
    "sentence",
    [
        "If there are multiple answers, print any of them.",
        "If multiple solutions exist, any of them will be accepted.",
        "If the answer is not unique, you may choose any one.",
        "You may return the answer in **any order**.",
        "The order in which you print the edges does not matter.",
        "Output any such string, or say that there is none.",
        "Find one such permutation.",
        "You don\u2019t have to minimize the number of moves.",
        "The output 2 1 is also accepted.",
        'Note that "aba" is also a valid answer.',
        "Intro.\n\n-----Interaction-----\n\nAsk with a question mark.",
    ],
)
def test_statements_that_one_output_cannot_judge(sentence):
    with pytest.raises(Unjudgeable):
        allowances_of(sentence, has_lists=True)


@pytest.mark.parametrize(
    ("sentence", "any_case", "tolerance"),
    [
        ("If there are multiple answers, print the smallest of them.", False, None),
        ("Do not print any spaces. Print -1 if you cannot find any.", False, None),
        ("Output the least cost if you can apply the operations in any order.", False, None),
        ("In one move, you can choose any index.", False, None),
        ("Count the words, which are case-insensitive. In any case, print the count.", False, None),
        ("Print the word in upper case.", False, None),
        ('You can output each letter in any case ("yEs" will also be accepted).', True, None),
        ("The judge is case-insensitive.", True, None),
        ("Answers are case-insensitive.", True, None),
        ("Print Yes or No (any case).", True, None),
        ("Upper and lower case letters are both accepted.", True, None),
        ("The word has upper and lower case letters.", False, None),
        ("You may print each letter in uppercase or lowercase.", True, None),
        ("It is accepted if its absolute or relative error does not exceed $10^{-4}$.", False, 1e-4),
        ("Any answer with an error of less than 1e-9 will be accepted.", False, 1e-9),
        ("Answers within 10<sup>-5</sup> of the actual answer will be accepted.", False, 1e-5),
        ("The error may be 0.001. So 2.0001 is also accepted.", False, 1e-3),
        ("Print at least 3 digits after the decimal point.", False, 1e-3),
    ],
)
def test_statements_with_one_answer(sentence, any_case, tolerance):
    assert allowances_of(sentence, has_lists=True) == (any_case, pytest.approx(tolerance))


@pytest.mark.parametrize(
    ("allowance", "outputs", "printed", "is_right"),
    [
        ("Print it in any case.", ("Yes", "No"), ("YES", "no"), True),
        ("Print it in any case.", ("Yes", "No"), ("NO", "no"), False),
        ("", ("Yes", "No"), ("YES", "no"), False),
        ("An error of 10^{-3} is fine.", ("0.5", "2"), ("0.5005", "2.000"), True),
        ("An error of 10^{-3} is fine.", ("0.5", "9000"), ("0.5", "9001"), False),
        ("An error of 10^{-9} is fine.", ("0.5", "2"), ("0.5000005", "2"), False),
        ("", ("0.5", "2"), ("0.5", "2.0"), False),
    ],
)
def test_a_program_gets_the_freedom_that_its_statement_gives(allowance, outputs, printed, is_right):
    [problem] = load_problems([program(f"Do it. {allowance}", *zip("01", outputs, strict=True))])
    assert score(problem, fenced(f"print({printed}[int(input())])", "python")).correct == is_right
