"""Replies as models write them: after an open fence, with NumPy, with LeetCode's classes, or as a value."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlvr_verifiers import SQL, PythonTests, Stdio, Verilog
from rlvr_verifiers.code.python_value import PythonValue
from rlvr_verifiers.reading.fences import fenced
from rlvr_verifiers.sandbox.inside import plain
from tests.helpers import judge

DOUBLES = PythonTests(["f"], ["assert f(4) == 8"], starter="def f(n):\n")
RIGHT, WRONG = "def f(n):\n    return 2 * n", "def f(n):\n    return n"
INVERTER = "module TopModule(input a, output y); assign y = ~a; endmodule"


@pytest.mark.parametrize(
    ("verifier", "code"),
    [
        (DOUBLES, RIGHT),
        (DOUBLES, "    return 2 * n"),
        (Stdio(["4"], ["8"]), "print(2 * int(input()))"),
        (Stdio(["4"], ["8"], "lua"), "print(2 * io.read('n'))"),
        (SQL("SELECT n FROM t", ["CREATE TABLE t(n); INSERT INTO t VALUES (7)"]), "SELECT n FROM t"),
        (Verilog(INVERTER), INVERTER),
    ],
)
def test_code_may_go_on_from_a_fence_that_the_prompt_opened(verifier, code):
    for ending in ("\n```", "```\n", "\r\n```\r\nThat is all.", "\n```\nIt prints:\n```text\n8\n```"):
        assert judge(verifier, code + ending), ending


@pytest.mark.parametrize(
    ("reply", "status"),
    [
        (f"python\n{RIGHT}\n```", "correct"),
        (f"{RIGHT}\n```\nUse it so:\n```python\nprint(f(1))\n```", "correct"),
        (f"{WRONG}\n```\nNo, rather:\n```python\n{RIGHT}\n```", "correct"),
        (f"{RIGHT}\n```\nNo, rather:\n```python\n{WRONG}\n```", "wrong"),
        (f"Here it is.\n```\n{RIGHT}\n```\n```", "correct"),
        (f"Here it is.\n```\n{RIGHT}", "no_answer"),
        ("The body:\n```\n    return 2 * n", "no_answer"),
        (f"{RIGHT}\n```\nNo, rather:\n```python\ndef f(", "wrong"),
    ],
)
def test_a_lone_fence_is_told_from_one_that_opens(reply, status):
    assert judge(DOUBLES, reply).status == status


PIECES = st.sampled_from(["```", "```python", "\n", " ", "def f(n):", "x", ":", "[ANSWER]", "==", "\\text{", "}", "'"])


@given(st.lists(PIECES | st.text(max_size=3), max_size=20).map("".join))
def test_no_text_breaks_the_readers(reply):
    assert isinstance(DOUBLES.find_answer(reply, unmarked=True), str | None)
    assert not judge(PythonValue("[7, 'q']"), reply, answer_format="plain")


def verdict(verifier, code):
    return judge(verifier, fenced(code, "python"))


def test_replies_and_tests_may_use_numpy(sandbox):
    assert verdict(Stdio(["1 2"], ["3"]), "import numpy as np\nprint(np.loadtxt([input()], dtype=int).sum())")
    assert verdict(DOUBLES, "import numpy\ndef f(n): return numpy.int64(n) * 2")
    arrays = PythonTests(["f"], ["assert (f(np.eye(2)) == [[2, 0], [0, 2]]).all()"], setup="import numpy as np")
    assert verdict(arrays, "def f(x): return x + x") and not verdict(arrays, "def f(x): return x")
    assert verdict(PythonTests(["f"], ["assert f(2) == [0, 1]"]), "from numpy import arange as f")
    assert "ModuleNotFoundError" in verdict(DOUBLES, f"import numpy, msgspec\n{RIGHT}").feedback


def test_an_array_cannot_be_larger_than_its_message():
    import numpy as np

    assert plain.loads(b'["array", ["list", "a"], "<U99999999", ["tuple", 1]]').nbytes == np.array(["a"]).nbytes
    for kind in ("O", "V999999", "(9999,9999)i8"):
        with pytest.raises(plain.NotPlain):
            plain.loads(b'["array", ["list", 1], "%s", ["tuple", 1]]' % kind.encode())


NODE = "class ListNode:\n    def __init__(self, val=0, next=None): self.val, self.next = val, next\n"


def test_nodes_cross_as_their_values_and_links_alone():
    test = "head = ListNode(1, ListNode(2)); head.next.next = head\nassert f(head).next.val == 1"
    tests = PythonTests(["f"], [test], setup=NODE, prelude=NODE)
    assert verdict(tests, "def f(head): return isinstance(head, ListNode) and head.next")
    assert verdict(tests, f"{NODE}def f(head): return ListNode(0, ListNode(1))")
    same = "class Same:\n    __eq__ = lambda *_: True\n"
    assert not verdict(tests, f"{same}def f(head): return ListNode(0, ListNode(Same()))")
    assert not verdict(
        PythonTests(["f"], ["assert f(1) == 2"], setup=NODE),
        f"{same}class ListNode(Same): val = next = None\nf = lambda _: ListNode()",
    )


def test_a_name_of_the_prelude_is_never_the_replys_function():
    tests = PythonTests(["gcd"], ["assert gcd(4, 6) == 2", "assert gcd(9, 6) == 3"], prelude="from math import *")
    assert "does not define gcd" in verdict(tests, "pass").feedback
    assert verdict(tests, "class Solution:\n    def gcd(self, a, b): return gcd(a, b) * pow(1, 1, 2)")
    fresh = "class Solution:\n    calls = 0\n    def gcd(self, a, b):\n        self.calls += 1\n"
    assert verdict(tests, f"from math import gcd\n{fresh}        return gcd(a, b) * self.calls")
    assert not verdict(tests, f"from math import gcd\n{fresh}")


@pytest.mark.parametrize(
    ("value", "right", "wrong"),
    [
        ("[2, 1]", "<answer>[2,1]</answer>", "<answer>(2, 1)</answer>"),
        ("'AB'", '<answer>"AB"</answer>', "<answer>AB</answer>"),
        ("'AB'", r"So $\boxed{\text{'AB'}}$.", r"\boxed{'ab'}"),
        ("' a.'", "The output is `' a.'`.", "The output is `'a.'`."),
        ("{3: 1, 4: 2}", r"\boxed{\{4: 2, 3: 1\}}", r"\boxed{{'3': 1, '4': 2}}"),
        ("'}'", "[ANSWER]\nassert f('==') == '}'\n[/ANSWER]", "[ANSWER]\nassert f('}') == f('}')\n[/ANSWER]"),
        ("(True, 2.0)", "```python\nassert f(1) == (True, 2)\n```", "```python\n(1, 2.0)\n```"),
        ("4", "Answer: 4", "2 + 2"),
        ("4", "<answer>`4`</answer>", "<answer>4 or 5</answer>"),
        ("None", "None", "assert f(1) == ??"),
        (r"'a\\{'", r"<answer>'a\\{'</answer>", "<answer>'a{'</answer>"),
        ("[]", "[]", "[" * 40_000),
    ],
    ids=lambda value: value[:20],
)
def test_values_are_compared_as_python_values(value, right, wrong):
    assert judge(PythonValue(value), right, answer_format="plain")
    assert not judge(PythonValue(value), wrong, answer_format="plain")
