"""Which replies the Python tool runs, and which it hands to the env as the answer."""

import json
from dataclasses import replace

import gymnasium as gym
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlvr_envs import ProblemSet, RlvrError, ToolEnv, generate, save_problems
from rlvr_envs.core.problem import spec_of
from rlvr_envs.core.tools.calls import MAX_CALLS
from rlvr_envs.core.tools.fenced_code import fenced_code
from rlvr_envs.wrappers import Calibration, FormatReward, GatedReward, Hints, PythonTool, wrap
from rlvr_verifiers import Number
from rlvr_verifiers.spec import Spec

[SUM] = generate("arithmetic", 1, difficulty=5)
RIGHT, WRONG = f"\\boxed{{{SUM.answer}}}", "\\boxed{0.123}"
CALL = "<tool_call>" + json.dumps({"name": "python", "arguments": {"code": "2 + 3"}}) + "</tool_call>"
BOXED, PLAIN = Spec(Number(42)), Spec(Number(42), "plain")


def block(code, tag="python"):
    return f"```{tag}\n{code}\n```"


def runs(reply, spec=BOXED, already_run=()):
    """The code that would be run, with None for a block that is refused."""
    return [None if call.fault else call.arguments["code"] for call in fenced_code(reply, spec, already_run).calls]


@pytest.fixture
def started():
    envs = []

    def start(env, problem=SUM):
        envs.append(env)
        env.reset(options={"problem": problem})
        return env

    yield start
    for env in envs:
        env.close()


def tool(**settings):
    return PythonTool(gym.make(SUM.env_id), **settings)


A, B, OUTPUT = block("a()"), block("b()"), block("7", "output")


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (f"Let me compute.\n{A}", ["a()"]),
        (f"{A}\nLet us see what that gives.", ["a()"]),
        (f"Then: {block('a()', 'py')}<|im_end|>".replace("\n", "\r\n"), ["a()"]),
        (f"{A}\nand\n{B}", ["a()", "b()"]),
        (block(r'print("\\boxed{5}")'), [r'print("\\boxed{5}")']),
        (f"I will put it in \\boxed{{}} later.\n{A}", ["a()"]),
        (f"{A}\n```output", ["a()"]),
        (f"{A}\n{OUTPUT}\nSo {WRONG}.\n{B}", ["a()"]),
        (f"{A}\nThat prints:\n{OUTPUT}\n{WRONG}", ["a()"]),
        (f"```python\na()\n```output\n7\n```\n{WRONG}", ["a()"]),
        (f"Perhaps {WRONG}.\n{A}\n```output\n", ["a()"]),
        (f"<think>{A} {WRONG}</think>{B}", ["b()"]),
        ("```python\na(", [None]),
        (f"{A}\n```python\nb(", ["a()", None]),
        (f"{A}\nSo it is {RIGHT}.", []),
        (f"It is {RIGHT}, as this shows:\n{A}", []),
        (f"<answer>\n{A}\n</answer>", []),
        (f"```python\na()\nSo it is {RIGHT}.", []),
        (f"<think>\n{A}\n</think>Done.", []),
        (f"<think>\n{A}\n", []),
        (block("a()", "") + "\n" + block("ls", "bash"), []),
        ("Write ```python a()``` to run it.", []),
    ],
)
def test_the_blocks_that_a_reply_asks_for(reply, expected):
    assert runs(reply) == expected


def test_reasoning_that_the_prompt_opened_runs_nothing():
    thinking = replace(BOXED, thinking=True)
    assert (runs(A, thinking), runs(f"{A}\n</think>\n{B}", thinking)) == ([], ["b()"])


def test_under_the_plain_format_closing_words_or_a_bare_value_are_the_answer():
    assert runs(f"I have 3 ideas.\n{A}", PLAIN) == ["a()"]
    assert runs(f"{A}\nIt is 42.", PLAIN) == runs(block("[1, 2]"), PLAIN) == []


@pytest.mark.parametrize("row", [{"answer": "\\frac{1}{2}"}, {"answer": "B", "choices": ["1", "2"]}, {"answer": "cba"}])
def test_words_about_the_code_are_no_answer_to_ones_own_question(row, tmp_path):
    (tmp_path / "own.jsonl").write_text(json.dumps({"question": "Which is it?", **row}))
    [spec] = map(spec_of, ProblemSet(data=tmp_path / "own.jsonl"))
    for words in ("This code solves 2x = 1.", "Let's see what we get for $n = 10$.", "Output:", "Running it gives 3."):
        assert runs(f"{A}\n{words}", spec) == ["a()"]
    assert runs(f"{A}\nThe code shows that the answer is {row['answer']}.", spec) == []


def test_an_answer_may_quote_a_run_with_its_output():
    assert runs(f"{A}\n{OUTPUT}\n{RIGHT}", already_run={"a()"}) == []
    assert runs(f"{A}\n{OUTPUT}\n{B}\n{OUTPUT}\n{RIGHT}", already_run={"a()"}) == ["b()"]


PIECES = ["```", "````", "~~~", "```python\n", "```output\n", "\n```\n", "\n", "\r\n", "    ", "a()", "[1]", "\0"]
PIECES += ["<think>", "</think>", "<answer>", "</answer>", "\\boxed{", "}", "<tool_call>", "<|im_end|>", "\ud800"]
NOISE = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30).map("".join)


@given(NOISE, st.sampled_from([BOXED, PLAIN, replace(BOXED, thinking=True)]))
def test_any_reply_is_read_and_only_its_own_lines_are_run(reply, spec):
    for code in filter(None, runs(reply, spec)):
        assert all(line.strip() in reply for line in code.split("\n"))


@given(NOISE.filter(lambda text: "think>" not in text))
def test_nothing_after_a_made_up_output_changes_what_is_run(rest):
    assert runs(f"{A}\n```output\n{rest}") == ["a()"]


@pytest.mark.parametrize("piece", ["```python\n", "`", "```output\n", f"{A}\n\\boxed{{", f"{A}\n<think>x</think>"])
def test_floods_are_read_in_linear_time(piece):
    assert len(runs(f"{A}\n" + piece * (500_000 // len(piece)), PLAIN)) <= MAX_CALLS + 1


def test_a_flood_of_blocks_is_cut_short():
    assert len(runs(f"{A}\n" * 200)) == MAX_CALLS + 1


def test_a_block_is_run_and_its_result_comes_back_in_an_output_block(started):
    env = started(tool())
    assert env.step(block("x = 6\nprint(x * 7)"))[:4] == ("```output\n42\n```\n\nTurns left: 9.", 0, False, False)
    text, *_, info = env.step(f"{block('x')}\n{block('1 / 0')}")
    assert text.startswith("```output\n6\n```\n```output\n") and "ZeroDivisionError" in text
    assert (info["valid"], info["valid_calls"]) == (True, 2)
    assert env.step(f"{CALL}\n{A}")[0] == "<tool_response>\n5\n</tool_response>\n\nTurns left: 7."
    text, *_, info = env.step("```python\nprint(")
    assert "never closed" in text and not info["valid"]
    assert env.step(f"{A}\n{RIGHT}")[1:4] == (1, True, False)
    with pytest.raises(gym.error.ResetNeeded):
        env.step(A)


def test_an_answer_from_a_made_up_output_is_neither_paid_nor_held_against_the_model(started):
    for made_up in (RIGHT, WRONG):
        env = started(tool())
        assert env.step(f"{block('6 * 7')}\n{OUTPUT}\n{made_up}")[:3] == (
            block(42, "output") + "\n\nTurns left: 9.",
            0,
            0,
        )
        assert env.step(f"{block('6 * 7')}\n{block(42, 'output')}\n{RIGHT}")[1:3] == (1, True)


def test_code_may_import_the_packages_of_mathematics_and_no_others(started):
    env = started(tool(seconds=60))
    code = "import numpy, sympy\nprint(sympy.factorint(12), numpy.arange(4).sum())"
    assert env.step(block(code))[0].startswith(block("{2: 2, 3: 1} 6", "output"))
    assert "ModuleNotFoundError" in env.step(block("import rlvr_generators"))[0]


def test_the_last_turn_runs_nothing(started):
    env = started(tool(max_turns=2))
    env.step(block("1"))
    _, *step, info = env.step(block(f"print({SUM.answer})"))
    assert step == [0, False, True] and info["status"] == "no_answer"


def test_native_tools_answer_a_call_as_a_tool_and_a_block_as_the_user(started):
    env = started(FormatReward(tool(tools="native")))
    assert [each["function"]["name"] for each in env.get_wrapper_attr("native_tools")] == ["python"]
    assert started(tool()).native_tools is None
    call = {"id": "c", "function": {"name": "python", "arguments": '{"code": "1"}'}}
    assert [each["role"] for each in env.step({"tool_calls": [call]})[4]["messages"]] == ["tool"]
    text, *_, info = env.step({"reasoning_content": "Hm.", "content": block("1")})
    assert info["messages"] == [{"role": "user", "content": text}]
    assert env.step({"reasoning_content": WRONG, "content": RIGHT})[1] == 1.1


def test_a_confidence_in_a_message_is_not_read_as_the_answer(started):
    env = started(Calibration(PythonTool(gym.make(SUM.env_id, answer_format="plain"))))
    assert env.step({"content": f"{SUM.answer}\n<confidence>1</confidence>"})[1] == 1


@pytest.mark.parametrize(
    ("turn", "well_formed"),
    [
        (block("1"), True),
        (f"{block('1')}\n```output\n", True),
        (CALL, True),
        (f"{block('1')}\n{OUTPUT}\n{RIGHT}", False),
        (f"{block('1')}\n```python\nb(", False),
        (f"{CALL}<tool_call>{{</tool_call>", False),
    ],
)
def test_the_format_reward_judges_the_turns_that_run_code(started, turn, well_formed):
    env = started(FormatReward(tool()))
    assert not env.step(turn)[2]
    assert env.step(RIGHT)[1] == (1.1 if well_formed else 1)


def test_where_the_answer_is_code_a_block_is_the_answer(started):
    [problem] = generate("codeinduction", 1, difficulty=0)
    env = started(PythonTool(gym.make(problem.env_id)), problem)
    assert "5" in env.step(CALL)[0]
    assert env.step(f"{env.get_wrapper_attr('oracle')()}\n{OUTPUT}")[1:3] == (1, True)


def test_a_hint_and_a_gate_are_the_same_on_either_side_of_the_tool(started):
    assert Hints(tool(), 3).reset(options={"problem": SUM}) == PythonTool(Hints(gym.make(SUM.env_id), 3)).reset(
        options={"problem": SUM}
    )
    answered = {"answered": lambda _, reward, info: "correct" in info}
    for env in (GatedReward(tool(), answered), PythonTool(GatedReward(gym.make(SUM.env_id), answered))):
        started(env).step(CALL)
        _, reward, *_, info = env.step(RIGHT)
        assert (reward, info["turn_credit"]) == (1.1, [0, 0.1])


@pytest.mark.parametrize("source", ["dataset", "mixture"])
def test_in_a_mix_only_single_turn_problems_get_the_tool(source, tmp_path):
    problems = [generate(name, 1, difficulty=1)[0] for name in ("arithmetic", "mazewalk", "search")]
    save_problems(problems, tmp_path / "mix.jsonl")

    def make():
        if source == "dataset":
            return gym.make("rlvr/Dataset-v0", path=tmp_path / "mix.jsonl")
        return gym.make("rlvr/Mixture-v0", envs=[problem.env_id for problem in problems])

    with wrap(make(), {"python": {}, "gated": {}, "format": {}}) as env:
        for problem, best in zip(problems, (1.1, 1.1, 1.2), strict=True):
            prompt, _ = env.reset(options={"problem": problem})
            assert (prompt == problem.prompt) == (problem is not problems[0])
            steps = [] if prompt == problem.prompt else [env.step(block("6 * 7"))]
            while not (steps and any(steps[-1][2:4])):
                steps.append(env.step(env.get_wrapper_attr("oracle")()))
            assert sum(step[1] for step in steps) == pytest.approx(best)


@pytest.mark.parametrize("make", [lambda: gym.make("rlvr/MazeWalk-v0"), lambda: ToolEnv("Say 3.", [], max)])
def test_an_env_that_always_takes_several_turns_is_refused(make):
    with pytest.raises(RlvrError, match="single-turn"):
        PythonTool(make())


def test_the_tool_fits_an_env_from_elsewhere():
    class Quiz(gym.Env):
        def reset(self, *, seed=None, options=None):
            return "What is 6 times 7?", {}

        def step(self, action):
            return "", float(action == "42"), True, False, {}

    with PythonTool(Quiz()) as env:
        env.reset()
        assert "42" in env.step(block("6 * 7"))[0] and env.step("42")[1:3] == (1, True)
