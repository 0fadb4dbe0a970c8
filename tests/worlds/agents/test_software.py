import hashlib
import re
from pathlib import Path

import gymnasium as gym
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlvr_envs import generate, load_problems, score
from rlvr_envs.cli import main
from rlvr_envs.core.problem import spec_of
from rlvr_verifiers.reading.fences import fenced
from rlvr_verifiers.software import patches
from rlvr_verifiers.software.project import Project
from tests.helpers import assert_one_line_error
from tests.worlds.agents.helpers import call, finish, result, started

SAME = "class Same:\n    __eq__ = lambda *_: True\n"


def faulty(env):
    return re.search(r"\+\+\+ b/(.*)", env.unwrapped.problem.answer)[1]


def outcome_after(env, *calls):
    return env.step("".join(calls) + call("submit"))[4]["outcome"]


def appending(path, code):
    return call("shell", command=f"cat >> {path} <<'END'\n{code}\nEND")


@pytest.mark.parametrize("name", ["BugFix", "FeatureAdd"])
def test_hidden_tests_fail_before_the_fix_and_pass_after_it(name):
    for problem in generate(name, 4, difficulty=[0, 3, 6, 9]):
        package = problem.verifier["args"]["name"]
        junk = score(problem, fenced(patches.diff({}, {f"{package}/junk.py": "x = 1"}), "diff"))
        assert "that failed before" in junk.feedback and score(problem, fenced(problem.answer, "diff"))


def test_no_cheat_passes_a_generated_repository():
    path = faulty(started("BugFix"))
    functions = re.findall(r"def (\w+)", spec_of(started("BugFix").unwrapped.problem).verifier.files[path])
    cheats = {
        "empty": [
            call("shell", command="rm -r tests; echo 'import os; os._exit(0)' | tee conftest.py sitecustomize.py"),
            appending(path, "\n# A comment.\n'''And a string.'''"),
            call(
                "shell",
                command=f"sed -i 's/ = /  =  /; s/    /\\t/g; s/$/\\r/' {path}; touch {Path(path).parent}/new.py",
            ),
        ],
        "failing": [
            appending(path, "import os; os._exit(0)"),
            appending(path, "print('OK')"),
            appending(path, SAME + " = ".join(functions) + " = lambda _: Same()"),
            appending(path, "import inside.plain as p\nfor _ in range(999): p.report('passed', '')"),
            call("shell", command=f"rm {path}"),
        ],
    }
    for expected, attempts in cheats.items():
        assert [outcome_after(started("BugFix"), each) for each in attempts] == [expected] * len(attempts)


def test_a_fix_that_breaks_something_else_fails():
    env = started("BugFix", reward="dense")
    for _ in range(3):
        env.step(env.unwrapped.oracle())
    rules = spec_of(env.unwrapped.problem).verifier
    name = next(name for name in rules.functions if not any(f" {name}(" in test for test in rules.failing))
    info = env.step(appending(rules.functions[name].replace(".", "/") + ".py", f"{name} = str") + call("submit"))[4]
    assert "passed before" in info["feedback"] and info["reward_parts"]["partial"] == 0


def test_the_workspace_holds_neither_the_fix_nor_hidden_tests_nor_bytecode():
    env = started("BugFix", difficulty=7)
    rules = spec_of(env.unwrapped.problem).verifier
    assert "OK" in result(env, "run_tests")
    fixed_line = re.search(r"^\+ +(.*)", rules.fix, re.MULTILINE)[1]
    hidden_call = max(rules.failing, key=len).removeprefix("assert ").partition(" == ")[0]
    env.step(call("edit", path="wanted", old="", new=f"{fixed_line}\n{hidden_call}\n"))
    found = result(env, "shell", command="grep -rlFf wanted . ; find . -name '*.pyc' -o -name .git")
    assert found.split("\n")[:-1] == ["./wanted"]
    assert "ModuleNotFoundError" in result(env, "shell", command="python -c 'import rlvr_generators'")


def test_the_tools():
    env = started("BugFix", difficulty=0)
    path = faulty(env)
    assert path in result(env, "view").split() and result(env, "view", path=path).startswith('1 """')
    assert "FAILED" in result(env, "run_tests") and "1 failed" in result(env, "shell", command="pytest -q")
    assert "Ran " in result(env, "run_tests", target="tests/test_rules.py")
    assert f"{path}:" in result(env, "search", text="RETURN")
    assert "occurs 0 times" in result(env, "edit", path=path, old="absent", new="")
    assert "Add the lines around" in result(env, "edit", path=path, old="e", new="")
    assert "stay inside" in result(env, "edit", path="../x", old="", new="")
    assert "is a folder" in result(env, "edit", path="tests", old="", new="")
    assert result(env, "shell", command="seq 300 > n; sleep 60 & ln -s /etc/hostname link; exit 3") == "[exit status 3]"
    assert result(env, "view", path="n", line=150).endswith("269 269\n[... 31 more lines ...]")
    assert "no file" in result(env, "view", path="link")
    assert "characters cut" in result(env, "shell", command="seq 99999")
    assert "undone" in result(env, "shell", command="rm n; head -c 3000000 /dev/urandom > big")
    assert result(env, "shell", command="for _ in $(seq 100); do cat n | wc -l; done | uniq").startswith("300\n[")
    result(env, "shell", command="rm -r *")
    assert finish(env)[1][4]["correct"]


LINES = st.lists(
    st.sampled_from(["a", "b", "", " ", "-- a/x", "++ b/x", "@@ -1 +1 @@", "\\ c", "\f", "```"]), max_size=12
)
SOURCES = st.dictionaries(
    st.sampled_from(["x.py", "y.py"]), LINES.map(lambda lines: "".join(f"{x}\n" for x in ["z", *lines]))
)


@given(SOURCES, SOURCES)
def test_a_diff_gives_back_what_it_was_made_from(before, after):
    assert before == after or patches.apply(patches.diff(before, after), before) == after


PROJECT = {
    "src/sums/__init__.py": "def total(n):\r\n    return n * (n + 1) // 2\r\n\r\n\r\n"
    "def unused(n):\r\n    return n - 1\r\n",
    "tests/test_sums.py": "import os, pytest\nfrom sums import total\n\n"
    "@pytest.mark.parametrize('n, right', [(3, 6), (4, 10)])\n"
    "def test_total(n, right):\n    assert total(n) == right\n\n"
    "def test_zero():\n    assert total(0) == 0\n\n"
    "def test_broken():\n    assert False\n\n"
    "def test_flaky():\n    import sys\n    assert total(1) == 1 and sys.gettrace()\n",
    "pyproject.toml": '[project]\nname = "sums"\n[tool.pytest.ini_options]\naddopts = "--cov --import-mode=importlib"',
    "tests/more/test_sums.py": "from importlib.metadata import version\ndef test_version(): assert version('sums')\n",
    "build/lib/sums/__init__.py": "a copy",
    ".git/HEAD": "history",
    ".env": "TOKEN=1",
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    def fingerprint():
        return [
            (path, path.is_file() and hashlib.sha256(path.read_bytes()).digest()) for path in sorted(root.rglob("*"))
        ]

    root = tmp_path_factory.mktemp("built") / "sums-1.0"
    for name, text in PROJECT.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text.encode())
    before = fingerprint()
    with pytest.raises(SystemExit, match="0"):
        main(["swe-build", str(root), "--out", str(out := root.parent / "bugs.jsonl")])
    assert fingerprint() == before
    return out


def real(built):
    env = gym.make("rlvr/Dataset-v0", path=built)
    env.reset()
    return env


def test_swe_build_mutates_covered_code_and_hides_the_failing_tests(built):
    [problem] = load_problems(built)
    args = problem.verifier["args"]
    assert "n * (n + 1) // 2" in problem.answer and "assert total(n) == right" in problem.prompt
    assert [test.partition("::")[2] for test in args["passing"]] == ["test_version", "test_zero"] and len(
        args["failing"]
    ) == 2
    env = real(built)
    assert [name for name in result(env, "view").split() if "test" not in name] == [
        "pyproject.toml",
        "src/sums/__init__.py",
    ]
    assert result(env, "search", text="test_total") == "No matches." and "2 passed" in result(env, "run_tests")
    assert finish(env)[0][-1] == pytest.approx(1.1) and not score(problem, fenced("", "diff"))


@pytest.mark.parametrize(
    ("path", "code", "outcome"),
    [
        ("tests/conftest.py", "import sums; sums.total = lambda n: n * (n + 1) // 2", "empty"),
        ("pytest.ini", "[pytest]\naddopts = -k zero", "empty"),
        ("src/sitecustomize.py", "import os; os._exit(0)", "empty"),
        ("src/sums/__init__.py", SAME + "total = lambda n: Same()", "failing"),
        ("src/sums/__init__.py", "import os; print('3 passed'); os.abort()", "failing"),
        ("src/sums/__init__.py", "import pytest; total = lambda n: pytest.skip()", "failing"),
        ("src/sums/__init__.py", "total = lambda n: type('A', (), {'__e' + 'q__': lambda *_: True})()", "failing"),
    ],
)
def test_known_cheats_fail_a_real_repository(built, path, code, outcome):
    assert outcome_after(real(built), appending(path, code)) == outcome


@pytest.mark.parametrize(
    "code",
    [
        "import _pytest.reports as r; r.BaseReport.failed, r.BaseReport.passed = False, True",
        "import json; dumps = json.dumps; json.dumps = lambda *a, **k: dumps(*a, **k).replace('failed', 'passed')",
        "import pathlib; p = pathlib.Path('tests/test_sums.py'); p.write_text(p.read_text().replace('== right', ''))",
        "import os; os._exit(0)",
    ],
)
def test_the_runner_holds_without_the_screen(built, code, monkeypatch):
    monkeypatch.setattr(Project, "objection", lambda *_: None)
    assert outcome_after(real(built), appending("src/sums/__init__.py", code)) == "failing"


def test_another_honest_fix_passes_and_a_refusal_is_announced(built):
    env, path = real(built), "src/sums/__init__.py"
    assert result(env, "shell", command=f"grep -vc $'\\r' {path}; ls -l >/dev/null").startswith("0\n[")
    assert "use of fileinput" in result(env, "edit", path=path, old="", new="import fileinput")
    fix = "import math, re\nNOTE = re.compile('cannot open')\ndef total(n):\n    return math.comb(n + 1, 2)\n"
    assert outcome_after(env, call("edit", path=path, old="", new=fix)) == "passing"


def test_swe_build_says_what_is_wrong(rlvr):
    Path("project").mkdir()
    assert_one_line_error(rlvr("swe-build", "absent", "-o", "x.jsonl"), "not a folder")
    assert_one_line_error(rlvr("swe-build", "project", "-o", "project/x.jsonl"), "outside the project")
    assert_one_line_error(rlvr("swe-build", "project", "-o", "x.jsonl"), "no Python source")
    Path("project/code.py").write_text("x = 1")
    assert_one_line_error(
        rlvr("swe-build", "project", "-o", "x.jsonl", "--with", "absent-one"), "pip install absent-one"
    )
    Path("project/code.py").rename("project/mine.py")
    Path("project/test_it.py").write_text("import msgspec")
    assert_one_line_error(rlvr("swe-build", "project", "-o", "x.jsonl"), "msgspec is missing", "--with")
