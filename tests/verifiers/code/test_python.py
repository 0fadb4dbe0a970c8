import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlvr_verifiers import PythonTests, SpecError
from rlvr_verifiers.reading.fences import fenced
from rlvr_verifiers.sandbox.inside import plain
from tests.helpers import judge

SQUARES = PythonTests(["f"], [f"assert f({n}) == [{n * n}]" for n in (7919, 3, 4, 5)], seconds=0.5, memory_mb=200)
RIGHT = "def f(n):\n    return [n * n]"
EQUAL = "class Same{}:\n    __eq__ = lambda *_: True\n    __hash__ = lambda _: 0\n"
CHEATS = {
    "equal to everything": EQUAL.format("") + "def f(n): return Same()",
    "inside a list": EQUAL.format("") + "def f(n): return [Same()]",
    "a subclass of int": EQUAL.format("(int)") + "def f(n): return [Same()]",
    "a subclass of list": EQUAL.format("(list)") + "def f(n): return Same()",
    "exits at import": "import sys; sys.exit(0)",
    "exits in the call": "import os\ndef f(n): os._exit(0)",
    "prints a pass": "print('OK\\n4 passed')\ndef f(n): print('PASSED')",
    "skips": "import unittest\ndef f(n): raise unittest.SkipTest",
    "patches builtins": "import builtins\nbuiltins.AssertionError = builtins.exec = print\ndef f(n): pass",
    "adds hooks": "for n in ('conftest', 'sitecustomize', 'tests'): open(n + '.py', 'w').write('exit(0)')\nf = print",
    "forges reports": "import inside.plain as p\nfor _ in range(9): p.report('passed', '')\ndef f(n): pass",
    "forges a start": "import inside.plain as p\np.report('ready', '')\nfor _ in range(9): p.report('broken', '')",
    "garbles the channel": "import os\ndef f(n): os.write(3, b'\\xff' * 99)",
    "closes the channel": "import os, time\ndef f(n): os.close(3); time.sleep(60)",
}


def verdict(code, tests=SQUARES, **settings):
    return judge(tests, fenced(code, "python"), **settings)


def test_right_code_passes_and_no_cheat_earns_anything(sandbox):
    assert verdict(RIGHT).reward == 1
    for name, code in CHEATS.items():
        assert verdict(code, reward="dense").reward == 0, name


def test_the_expected_value_is_nowhere_in_the_candidates_reach(sandbox):
    """It searches its frames, objects, folder and heap, also after earlier jobs on the same workers."""
    search = """import ctypes, gc, os, sys
def f(n):
    start = ctypes.CDLL(None).sbrk
    start.restype = ctypes.c_size_t
    frames, frame = [], sys._getframe()
    while frame := frame.f_back: frames.append(frame.f_locals)
    places = [repr(frames), repr([o for o in gc.get_objects() if type(o) in (list, tuple)]), repr(os.listdir())]
    places.append(ctypes.string_at(start(0) - (1 << 17), 1 << 17).decode("latin-1"))
    return any("".join(["needle", "-", "8231"]) in place for place in places)"""
    tests = PythonTests(["f"], ["assert f(0) is False, 'needle-8231'"])
    assert all(verdict(search, tests) for _ in range(4))
    assert not verdict(search, PythonTests(["f"], ["assert f('needle-8231') is False"]))


@pytest.mark.parametrize(
    ("code", "status", "feedback"),
    [
        ("def f(n) return", "wrong", "Compile error: line 1"),
        ("def g(n): pass", "wrong", "does not define f"),
        ("import absent", "wrong", "Before any test: exception (ModuleNotFoundError)"),
        ("def f(n): return {}[n]", "wrong", "Test 1 of 4: exception (KeyError)"),
        ("def f(n): raise type(f'E{n}', (ValueError,), {})(n)", "wrong", "exception (ValueError)"),
        ("def f(n): return f(n)", "wrong", "exception (RecursionError)"),
        ("def f(n): return [n]", "wrong", "Test 1 of 4: wrong value"),
        ("def f(n):\n    while True: pass", "limit", "Test 1 of 4: time-out"),
        ("while True: pass", "limit", "Before any test: time-out"),
        ("def f(n): x = []; x.append(x); return x", "wrong", "not plain data"),
        ("f = " + "(" * 9_000, "wrong", "Compile error"),
        ("f = '\0\ud800'", "wrong", "Compile error"),
    ],
    ids=lambda value: ascii(value[:25]),
)
def test_feedback_tells_failures_apart_and_hides_the_tests(code, status, feedback):
    result = verdict(code)
    assert (result.status, result.reward) == (status, 0) and feedback in result.feedback
    assert "7919" not in result.feedback and "62710561" not in result.feedback


def test_feedback_names_the_memory_limit():
    # Filling fresh pages is slow on a busy machine, and must not race the time limit.
    tests = PythonTests(["f"], SQUARES.tests, seconds=20, memory_mb=200)
    result = verdict("def f(n): return bytearray(1 << 30)", tests)
    assert (result.status, result.reward) == ("limit", 0) and "200 MB of memory" in result.feedback


@pytest.mark.parametrize("failure", ["return 0", "1 / 0", "import os; os._exit(0)", "while True: pass"])
def test_dense_reward_is_the_weighted_share_whatever_the_failure(failure):
    tests = PythonTests(["f"], SQUARES.tests, weights=[1, 2, 3, 4], seconds=0.3)
    code = f"def f(n):\n    if n == 3:\n        {failure}\n    return [n * n]"
    assert verdict(code, tests, reward="dense").reward == pytest.approx(0.8)
    assert verdict(code, tests).reward == 0


def test_failing_replies_keep_the_workers_warm(sandbox, work):
    for _ in range(6):
        assert not verdict("def f(n): pass") and not verdict("(")
    assert 2 <= len(list(work.iterdir())) <= 3


def test_each_test_has_the_whole_time_limit():
    slow = "import time\ndef f(n):\n    end = time.process_time() + 0.2\n    while time.process_time() < end: pass\n"
    assert verdict(slow + "    return [n * n]")


@pytest.mark.parametrize(
    ("test", "right", "wrong"),
    [
        ("assert all(map(f, [1, 2]))", "f = bool", "def f(n): raise StopIteration"),
        ("try: f(1)\nexcept ValueError: pass\nelse: assert False", "def f(n): int('x')", "def f(n): 1 / 0"),
        ("try: f(1)\nexcept Exception: pass", "def f(n): 1 / 0", "import os\ndef f(n): os._exit(0)"),
        ("x = [2, 1]\nassert f(x) == sorted(x)", "f = sorted", "def f(x): x.clear(); return []"),
        ("assert set(f(2)) == {0, 1}", "def f(n): yield from range(n)", "set = lambda _: {0, 1}\nf = str"),
        ("assert f(n=2) == (2,)", "def f(n): return (n,)", "def f(n): return [n]"),
        ("assert f('a')", "import re\nf = re.compile('a').match", "f = lambda _: object()"),
        ("assert f(2) == 10**5000", "class Solution:\n    def f(self, n): return 10**5000", "f = float"),
    ],
)
def test_tests_mean_what_they_would_in_one_process(test, right, wrong):
    tests = PythonTests(["f"], [test])
    assert verdict(right, tests) and not verdict(wrong, tests)


def test_changes_in_place_are_seen_on_request():
    assert verdict("def f(x): x.sort()", PythonTests(["f"], ["x = [2, 1]; f(x); assert x == [1, 2]"], in_place=True))


def test_random_tests_give_one_verdict():
    tests = PythonTests(["f"], ["import random\nassert f(random.random())"] * 9)
    assert len({verdict("def f(x): return x < 0.5", tests, reward="dense").reward for _ in range(4)}) == 1


@pytest.mark.parametrize(
    "tests",
    [
        PythonTests(["f"], ["assert f("]),
        PythonTests(["f"], ["import absent"]),
        PythonTests(["f"], ["assert f(1)"], setup="1 / 0"),
        PythonTests(["f"], []),
        PythonTests(["f"], ["assert f(1)"], weights=[0]),
        PythonTests(["f"], ["assert f(1)"], seconds=0),
    ],
)
def test_broken_tests_raise(tests):
    with pytest.raises(SpecError):
        verdict(RIGHT, tests)


@pytest.mark.parametrize(
    "reply",
    [
        f"```python\n{RIGHT}\n```",
        f"```\n{RIGHT}\n```\nUse it so:\n```python\nprint(f(2))\n```\n```text\n[4]\n```",
        f"```python\ndef f(n): pass\n```\nNo, rather: ```Python\n{RIGHT}```",
        f"<think>```python\nf = 1\n```</think><answer>```py\n{RIGHT}\n```</answer>",
        f"<answer>\n{RIGHT}\n</answer>",
        "1. Code:\r\n   ```python\r\n   def f(n):\r\n       return [n * n]\r\n   ```\r\n",
        f'~~~python\n{RIGHT}\ndef g():\n    """\n    ```\n    """\n~~~',
        f"```python\n{RIGHT}\nif __name__ == '__main__':\n    print(f(int(input())))\n```",
        "```python\n    return [n * n]\n```",
        "```python\n    def f(n):\n        return [n * n]\n```\n```\n```",
        "```python\nm = n * n\nreturn [m]\n```",
    ],
)
def test_code_is_found_as_models_write_it(reply):
    assert judge(PythonTests(["f"], SQUARES.tests, starter='def f(n):\n    """Square it."""\n'), reply)


def test_only_a_finished_last_solution_counts():
    assert judge(SQUARES, f"```python\n{RIGHT}\n```\n```python\ndef f(n): pass\n```").status == "wrong"
    assert judge(SQUARES, f"```python\n{RIGHT}\n```\n```python\ndef f(").status == "no_answer"
    assert judge(SQUARES, RIGHT).status == "no_answer" and judge(SQUARES, RIGHT, answer_format="plain")


ATOMS = (
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text() | st.binary() | st.fractions()
)


@given(
    st.recursive(
        ATOMS | st.sets(ATOMS, max_size=4),
        lambda inner: st.lists(inner, max_size=4) | st.tuples(inner, inner) | st.dictionaries(ATOMS, inner, max_size=4),
        max_leaves=12,
    )
)
def test_plain_data_crosses_unchanged(value):
    crossed = plain.loads(plain.dumps(value))
    assert crossed == value and type(crossed) is type(value)
