import gymnasium as gym
import pytest

from rlvr_verifiers import RlvrError, SandboxError, Stdio
from rlvr_verifiers.reading.fences import fenced
from tests.helpers import judge

# Each doubles a number, but fails on 1, loops on 2 and is wrong on 3.
PROGRAMS = {
    "python": "n = int(open(0).read())\nassert n != 1\nwhile n == 2: pass\nprint(2 * n + (n == 3))",
    "c": '#include <stdio.h>\nint main() { volatile int n; scanf("%d", &n); if (n == 1) return 1; while (n == 2); '
    'printf("%d", 2 * n + (n == 3)); }',
    "cpp": '#include <cstdio>\nint main() { int m; std::scanf("%d", &m); volatile int n = m; if (n == 1) throw 1; '
    'while (n == 2); std::printf("%d", 2 * n + (n == 3)); }',
    "javascript": "const n = +require('fs').readFileSync('/dev/stdin', 'utf8'); if (n == 1) throw n; while (n == 2); "
    "console.log(2 * n + (n == 3))",
    "rust": "fn main() { let n: i32 = std::io::stdin().lines().next().unwrap().unwrap().parse().unwrap(); "
    'assert!(n != 1); while n == 2 {} println!("{}", 2 * n + (n == 3) as i32); }',
    "lua": "n = io.read('n') assert(n ~= 1) while n == 2 do end print(2 * n + (n == 3 and 1 or 0))",
}


def doubling(language, *numbers, **settings):
    return Stdio([str(n) for n in numbers], [f"{2 * n}\n" for n in numbers], language, **settings)


@pytest.mark.parametrize("language", PROGRAMS)
def test_each_language_tells_failures_apart(sandbox, language):
    def verdict(*numbers, code=PROGRAMS[language], **settings):
        return judge(doubling(language, *numbers, seconds=0.5), fenced(code, language), **settings)

    assert verdict(4, 5).reward == 1
    assert verdict(4, code="} ) (").feedback.startswith("Compile error: ")
    assert verdict(1).feedback.startswith("Test 1 of 1: exception")
    assert verdict(4, 3).feedback == "Test 2 of 2: wrong value."
    timed_out = verdict(2, 1, 3, 4, reward="dense")
    assert (timed_out.status, timed_out.reward) == ("limit", 0.25) and "time-out" in timed_out.feedback


def test_cpp_has_its_streams(sandbox):
    """Their header takes long to compile, so the program above does without it."""
    code = "#include <iostream>\nint main() { int n; std::cin >> n; std::cout << 2 * n; }"
    assert judge(doubling("cpp", 4), fenced(code, "cpp"))


@pytest.mark.parametrize(
    ("printed", "right"),
    [("1 2.50\nx", True), (" 1   2.5000001 \r\n\nx\n\n", True), ("1 2.5 x", False), ("1.0 2.5\nx", False)]
    + [(text, False) for text in ("1 2.51\nx", "1 nan\nx", "1 2.5\nx\nx", "1 2.5\nX", "1 2_5e-1\nx", "")],
)
def test_output_is_compared_word_by_word(printed, right):
    spec = Stdio([""], ["1 2.5\nx\n"], tolerance=1e-6)
    assert judge(spec, fenced(f"print({printed!r})", "python")).correct == right


@pytest.mark.parametrize(
    "code",
    [
        "import threading\nthreading.stack_size(1 << 27)\nthreading.Thread(target=lambda: print(8)).start()",
        "import io, os\nprint(2 * int(io.BytesIO(os.read(0, os.fstat(0).st_size)).readline()))",
        "class IO: out = open(1, 'w')\nIO.out.write('8')",
        "import atexit\natexit.register(print, 8)",
        "print(8)\nexit()\nprint(9)",
        "out = open(1, 'w')\nout.write('8')",
        "def show(): print(8)\nout = open(1, 'w')\nout.write('8')",
        "import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer)\nprint(8)",
        "import sys\nsys.setrecursionlimit(10**6)\nf = lambda n: n and f(n - 1)\nprint(8 + f(10**5))",
        "from dataclasses import dataclass\n@dataclass\nclass A: n: int\nif __name__ == '__main__': print(A(8).n)",
    ],
)
def test_a_warm_python_behaves_like_a_new_one(code):
    assert judge(doubling("python", 4), fenced(code, "python"))


def test_reserved_memory_is_not_used_memory():
    assert judge(doubling("javascript", 4, memory_mb=128), "```js\nconsole.log(8)\n```")


def test_a_program_that_builds_no_executable_gets_a_verdict():
    code = '__asm__(".section .interp,\\"a\\"\\n.byte 65\\n.text"); int main() {}'
    assert "exception" in judge(doubling("c", 4), fenced(code, "c")).feedback


def test_the_program_is_told_from_the_blocks_that_follow_it():
    reply = "```\nprint(2 * int(input()))\n```\nThe key part:\n```python\n2 * n\n```\nOutput:\n```\n8\n```\n```"
    assert judge(doubling("python", 4), reply)


def test_a_case_cannot_leave_notes_or_leak_into_feedback():
    notes = "import os\nprint(2 * int(input()) + os.path.exists('seen'))\nopen('seen', 'w')"
    assert judge(doubling("python", 4, 5, 6, 7), fenced(notes, "python"))
    leak = "import sys\nn = input()\nprint(f'SyntaxError: {n}\\nE{n}Error: x', file=sys.stderr)\nsys.exit(1)"
    assert "7919" not in judge(doubling("python", 7919), fenced(leak, "python")).feedback


def test_the_compiler_is_confined_too(sandbox, tmp_path):
    (tmp_path / "answer.h").write_text('int main() { __builtin_puts("8"); }')
    verdict = judge(doubling("c", 4), fenced(f'#include "{tmp_path}/answer.h"', "c"))
    assert verdict.feedback.startswith("Compile error")


def test_a_language_of_your_own(tmp_path, monkeypatch):
    entries = '[shell]\nsource = "main.sh"\nrun = ["sh", "main.sh"]\nsample = "echo 42"\n'
    entries += '[absent]\nsource = "a"\nrun = ["no-such-program", "a"]\ninstall = "apt install it"\n'
    entries += '[broken]\nsource = "a"\ncompile = ["false"]\nrun = ["./a"]\nsample = "42"\n'
    (tmp_path / "languages.toml").write_text(entries, encoding="utf-8-sig", newline="\r\n")
    monkeypatch.setenv("RLVR_LANGUAGES", str(tmp_path / "languages.toml"))
    assert judge(doubling("shell", 4, 5), "```shell\nread n; echo $((2 * n))\n```")
    env = gym.make("rlvr/Program-v0", language="shell")
    assert "```shell" in env.reset(seed=0)[0]
    with pytest.raises(RlvrError, match="no reference program"):
        env.unwrapped.oracle()
    with pytest.raises(SandboxError, match=r"no no-such-program on PATH.*apt install it"):
        gym.make("rlvr/Program-v0", language="absent")
    with pytest.raises(SandboxError, match="does not work"):
        judge(doubling("broken", 4), "```\n8\n```")
    with pytest.raises(RlvrError, match="language must be one of"):
        gym.make("rlvr/Program-v0", language="cobol")


def test_a_missing_toolchain_is_clear_and_spares_the_other_envs(fresh_python):
    made = fresh_python("-c", "import gymnasium; gymnasium.make('rlvr_envs:rlvr/Verilog-v0')", PATH="")
    assert "apt install iverilog" in made.stderr
    chosen = "from rlvr_envs.sources.selection import select_envs; print(select_envs(['all'], to_score=True))"
    result = fresh_python("-c", chosen, PATH="")
    assert "Leaving out rlvr/Verilog-v0" in result.stderr and "Verilog" not in result.stdout and "SQL" in result.stdout
