import json
from dataclasses import dataclass
from typing import Literal

import gymnasium as gym
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlvr_envs import PythonTool, RlvrError, ToolEnv, generate, score
from rlvr_envs.core.tools.calls import calls_in
from rlvr_verifiers import configure_sandbox
from rlvr_verifiers.sandbox.pool import close_pools
from tests.helpers import processes_in, read_lines
from tests.rollout.model_server import completion, model_server
from tests.worlds.agents.helpers import call, finish, result, started


@dataclass
class Span:
    start: int


def repeat(text: str, times: int = 2, case: Literal["upper", "lower"] = "lower", spans: list[Span] | None = None):
    """Say a text again.

    Args:
        text: What to say,
            as it is.
    """
    return getattr(text, case)() * (6 // (6 // times)) + "".join(str(span.start) for span in spans or ())


def own(**settings):
    env = ToolEnv("Say abab.", [repeat], lambda question, answer: answer in question.split()[1][:4].split(), **settings)
    env.reset()
    return env


def test_typed_functions_give_openai_schemas():
    prompt, info = own().reset()
    function = info["tools"][0]["function"]
    assert (info["tools"][0]["type"], function["name"], function["description"]) == (
        "function",
        "repeat",
        "Say a text again.",
    )
    assert function["parameters"]["required"] == ["text"] and json.dumps(function) in prompt and "$ref" not in prompt
    assert function["parameters"]["properties"]["text"] == {"type": "string", "description": "What to say, as it is."}
    native, same = own(tool_style="native").reset()
    assert "repeat" not in native and same["tools"] == info["tools"]


def test_your_own_tools_and_checker():
    env = own()
    assert result(env, "repeat", text="AB") == "abab"
    assert env.step(call("submit", answer="abab"))[1:4] == (1, True, False)
    assert own().step(call("submit", answer="ab"))[1] == 0
    with pytest.raises(RlvrError, match="needs a name and a type"):
        ToolEnv("?", [test_calls_are_read_as_models_write_them], print)


@pytest.mark.parametrize(
    "reply",
    [
        'Let me see.\n<tool_call>\n{"name": "repeat", "arguments": {"text": "</tool_call>"}}\n</tool_call>',
        '<tool_call>{"name": "repeat", "arguments": "{\\"text\\": \\"</tool_call>\\", \\"times\\": \\"2\\"}"}',
        '```json\n{"name": "repeat", "arguments": {"text": "</tool_call>", "times": null}}\n```',
        '[{"type": "function", "function": {"name": "repeat", "parameters": {"text": "</tool_call>"}}}]',
        f"<think>{call('submit', answer='x')}</think>{call('repeat', text='</tool_call>')}",
    ],
)
def test_calls_are_read_as_models_write_them(reply):
    assert own().step(reply)[0] == "<tool_response>\n</tool_call></tool_call>\n</tool_response>\n\nTurns left: 19."


@pytest.mark.parametrize(
    ("reply", "advice"),
    [
        ("abab", "No tool call found. Call a tool like this"),
        ("<think>" + call("submit", answer="abab"), "the thinking never ended"),
        ("<tool_call>{'name': 'repeat'}</tool_call>", "not valid JSON"),
        ("<tool_call>" + "[" * 100_000, "too deeply nested"),
        ('<tool_call>{"arguments": {}}</tool_call>', "with a name"),
        ('<tool_call>{"name": "repeat", "arguments": [1]}</tool_call>', "must be an object"),
        (call("repeet"), "Did you mean repeat? The tools are repeat, submit."),
        (call("repeat"), "needs the argument text"),
        (call("repeat", txt="a"), "no argument 'txt'; its arguments are text, times"),
        (call("repeat", text="a", times="many"), "The argument times of repeat is wrong: Expected `int`"),
        (call("repeat", text="a", case="title"), "must be one of 'lower', 'upper'"),
        (call("repeat", text="a", times=0), "Error: ZeroDivisionError"),
        (call("repeat", text="a" * 9_000), "[... 12,000 characters cut ...]"),
        (call("repeat", text="a") * 70, "A turn may hold 64 calls"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_call_is_told_what_to_fix(reply, advice):
    observation, reward, terminated, truncated, _ = own().step(reply)
    assert advice in observation and (reward, terminated, truncated) == (0, False, False)


PIECES = [
    "<tool_call>",
    "</tool_call>",
    "<function=a>",
    "</function>",
    "<parameter=",
    ">",
    "{",
    "}",
    "[",
    '"name"',
    ":",
]
PIECES += ['"', "```", "\n", " ", '"arguments"', "<think>", "\\", "\ud800"]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_text_gets_an_observation(text):
    assert own().step(text)[0].encode().endswith(b"Turns left: 19.")


@pytest.mark.parametrize("piece", [*PIECES[:3], '<tool_call>"', "<tool_call><function=a></function>", "```\n{"])
def test_floods_are_read_in_linear_time(piece):
    assert len(calls_in(piece * (2_000_000 // len(piece)), False)) <= 65


def test_an_assistant_message_with_many_calls():
    def message(*calls):
        listed = [
            {"id": f"id{at}", "function": {"name": name, "arguments": text}} for at, (name, text) in enumerate(calls)
        ]
        return {"role": "assistant", "content": None, "tool_calls": listed}

    env = own(tool_style="native")
    first, second = env.step(message(("repeat", '{"text": "a"}'), ("repeat", "{")))[4]["messages"]
    assert first == {"role": "tool", "tool_call_id": "id0", "name": "repeat", "content": "aa"}
    assert second["tool_call_id"] == "id1" and "not valid JSON" in second["content"]
    assert env.step({"role": "assistant", "content": "Done."})[4]["messages"][0]["role"] == "user"
    _, reward, *_, info = env.step(message(("submit", {"answer": "abab"}), ("submit", {"answer": "x"})))
    assert reward == 1 and "has ended" in info["messages"][1]["content"]


@pytest.mark.parametrize("tools", [None, "text"])
@pytest.mark.parametrize("name", ["ToolChain", "BugFix"])
def test_eval_on_a_server_uses_native_calls_and_its_transcripts_score_again(rlvr, name, tools):
    [problem] = generate(name, 1, split="test")
    twin = gym.make(problem.env_id)
    twin.reset(options={"problem": problem})

    def respond(body):
        twin.step(reply := twin.unwrapped.oracle())
        if "tools" not in body:
            return completion(reply)
        [planned] = calls_in(reply, False)
        function = {"name": planned.name, "arguments": json.dumps(planned.arguments)}
        return completion(None, "tool_calls", tool_calls=[{"id": f"c{len(body['messages'])}", "function": function}])

    with model_server(respond) as server:
        flags = ["--tools", tools] * bool(tools)
        done = rlvr("eval", name, "-n", 1, "-m", "m", "--base-url", server.url, "-o", "run", "--json", *flags)
    assert json.loads(done.stdout)["overall"]["reward"] == pytest.approx(1.1)
    first, asked, answer, *_ = server.requests[-1]["body"]["messages"]
    assert ("<tool_call>" in first["content"]) == bool(tools)
    assert (
        answer["role"] == "user"
        if tools
        else (answer["role"], answer["tool_call_id"]) == ("tool", asked["tool_calls"][0]["id"])
    )
    again = rlvr("score", "run/problems.jsonl", "run/transcripts.jsonl", "--json")
    assert json.loads(again.stdout)["overall"]["reward"] == read_lines("run/transcripts.jsonl")[0]["reward"]


def test_settings_change_the_prompt_but_not_the_problem():
    plain, native = started("Search"), started("Search", tools="native", max_turns=3, gating="sum")
    assert plain.unwrapped.problem.id == native.unwrapped.problem.id
    assert native.reset(options={"problem": plain.unwrapped.problem.to_row()})[0].endswith(
        "3 turns. Call submit when you are done."
    )
    assert len(finish(native, "?")[0]) == 3
    assert score(plain.unwrapped.problem, ["?"]).reward == -0.5


def test_a_forked_child_leaves_its_parents_interpreter_alone(fresh_python):
    code = """import os, sys
from rlvr_verifiers.code.interpreter import Interpreter, Limits
python = Interpreter(Limits())
python.run("open('f', 'w').write('kept')")
if not os.fork():
    sys.exit("restarted" not in python.run("1"))
print(os.wait()[1], python.run("open('f').read()"))"""
    assert fresh_python("-c", code).stdout == "0 'kept'\n"


def test_python_keeps_its_state_through_an_episode_and_no_longer(tmp_path):
    configure_sandbox(folder=tmp_path, workers=1)
    try:
        env, other = (PythonTool(gym.make("rlvr/Arithmetic-v0"), seconds=0.3, max_turns=9) for _ in range(2))
        prompt, info = env.reset(seed=0)
        other.reset(seed=0)
        assert '"name": "python"' in prompt and info["tools"][0]["function"]["name"] == "python"
        assert result(env, "python", code="import os\nx = 6\nprint('a')\nos.system('echo b')\nx * 7") == "a\nb\n42"
        assert "NameError in line 1" in result(other, "python", code="x")
        assert result(env, "python", code="open('f', 'w').write('y'); x + 1") == "7"
        assert "time-out" in result(env, "python", code="while True: pass")
        assert "NameError" in result(env, "python", code="x")
        assert "ended" in result(
            env, "python", code="import os; os.write(3, b'\\1\\0\\0\\0\\0\\0\\0\\0?'); os._exit(0)"
        )
        assert env.step(env.unwrapped.oracle())[1:4] == (1, True, False)
        result(other, "python", code="y = 1")
        other.reset(seed=1)
        assert "NameError" in result(other, "python", code="y")
        assert finish(other, call("python", code="1"))[1][1:4] == (0, False, True)
        env.reset()
        result(env, "python", code="import subprocess; subprocess.Popen(['sleep', '60'])")
        env.close()
        close_pools()
        assert not processes_in(tmp_path) and not list(tmp_path.iterdir())
    finally:
        configure_sandbox()
