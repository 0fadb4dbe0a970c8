# ruff: noqa: RUF001
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlvr_envs import generate, score
from rlvr_envs.core.tools.bodies import Call
from rlvr_envs.core.tools.calls import calls_in
from rlvr_envs.episodes.episode import begin
from rlvr_envs.rollout.policy import Reply
from rlvr_verifiers.extraction import NoAnswer
from tests.verifiers.test_reply_formats import FAMILIES

ARGUMENTS = '{"text": "a b"}'
OBJECT = f'{{"name": "note", "arguments": {ARGUMENTS}}}'
INVOKE = '<invoke name="note">\n<parameter name="text">a b</parameter>\n</invoke>'
M3 = "]<]minimax[>["
# Families whose templates TRL does not ship, as the parsers of vLLM and SGLang read them.
NATIVE = {
    "gpt-oss": f"<|channel|>commentary to=functions.note <|constrain|>json<|message|>{ARGUMENTS}<|call|>",
    "gpt-oss on its analysis channel": f"<|channel|>analysis to=functions.note code<|message|>{ARGUMENTS}",
    "gpt-oss with no type": f"<|start|>assistant to=functions.note<|channel|>commentary<|message|>{ARGUMENTS}",
    "gpt-oss after an aside": "<|channel|>commentary<|message|>One moment.<|end|><|start|>assistant"
    f"<|channel|>commentary to=functions.note<|constrain|>json<|message|>{ARGUMENTS}",
    "gpt-oss stripped": f"analysisLook.assistantcommentary to=functions.note json{ARGUMENTS}",
    "gpt-oss stripped, as its template writes": f"analysisLook.assistant to=functions.notecommentary json{ARGUMENTS}",
    "Mistral 7B": f"[TOOL_CALLS] [{OBJECT}]",
    "Mistral Small": f"[TOOL_CALLS]note[CALL_ID]abcdefghi[ARGS]{ARGUMENTS}",
    "Mistral with no separator": f"[TOOL_CALLS]note{ARGUMENTS}</s>",
    "Llama": '<|python_tag|>{"type": "function", "name": "note", "parameters": {"text": "a b"}}<|eom_id|>',
    "Llama's built-in tools": '<|python_tag|>note.call(text="a b")<|eom_id|>',
    "Llama's tags": f"<function=note>{ARGUMENTS}</function>",
    "Llama 3.2": "[note(text='a b')]<|eot_id|>",
    "Llama 4": '<|python_start|>[note(text="a b")]<|python_end|>',
    "FunctionGemma": "<start_function_call>call:note{text:<escape>a b<escape>}<end_function_call>",
    "DeepSeek V3.2": '<｜DSML｜function_calls>\n<｜DSML｜invoke name="note">\n<｜DSML｜parameter name="text" '
    'string="true">a b</｜DSML｜parameter>\n</｜DSML｜invoke>\n</｜DSML｜function_calls>',
    "Seed": "<seed:tool_call>\n<function=note>\n<parameter=text>a b</parameter>\n</function>\n</seed:tool_call>",
    "Qwen3-Coder, with tags left out": "<function=note>\n<parameter=text>\na b\n</function>\n</tool_call>",
    "MiniMax M2": f"<minimax:tool_call>\n{INVOKE}\n</minimax:tool_call>",
    "MiniMax M3": f'{M3}<tool_call>\n{M3}<invoke name="note">{M3}<text>a b{M3}</text>{M3}</invoke>\n{M3}</tool_call>',
    "Kimi K2": "<|tool_calls_section_begin|><|tool_call_begin|>functions.note:0<|tool_call_argument_begin|>"
    f"{ARGUMENTS}<|tool_call_end|><|tool_calls_section_end|>",
    "Kimi K3": '<|open|>tools<|sep|><|open|>call tool="note" index="1"<|sep|><|open|>argument key="text" '
    'type="string"<|sep|>a b<|close|>argument<|sep|><|close|>call<|sep|><|close|>tools<|sep|>',
    "Cohere": f'<|START_ACTION|>[{{"tool_call_id": "0", "tool_name": "note", "parameters": {ARGUMENTS}}}]'
    "<|END_ACTION|>",
    "Granite": f"<|tool_call|>[{OBJECT}]",
    "Hunyuan A13B": f"<tool_calls>[{OBJECT}]</tool_calls>",
    "Hunyuan 3": "<tool_calls:x1><tool_call:x1>note<tool_sep:x1>\n<arg_key:x1>text</arg_key:x1>\n"
    "<arg_value:x1>a b</arg_value:x1>\n</tool_call:x1></tool_calls:x1>",
    "ERNIE": f"<ernie:tool_call>\n{INVOKE}\n</ernie:tool_call>",
    "Phi-4-mini": f"functools[{OBJECT}]",
    "K2 Horizon": "<ifm|tool_calls><ifm|tool_call>note\n<ifm|arg_key>text</ifm|arg_key><ifm|arg_type>string"
    "</ifm|arg_type><ifm|arg_value>a b</ifm|arg_value></ifm|tool_call></ifm|tool_calls>",
    "Apertus": f'<|tools_prefix|>[{{"note": {ARGUMENTS}}}]<|tools_suffix|>',
    "PLaMo": "<|plamo:begin_tool_request:plamo|><|plamo:begin_tool_name:plamo|>note<|plamo:end_tool_name:plamo|>"
    f"<|plamo:begin_tool_arguments:plamo|><|plamo:constrain|>json<|plamo:msg|>{ARGUMENTS}",
    "Step": INVOKE.replace("<i", "<steptml:i").replace("<p", "<steptml:p").replace("</", "</steptml:"),
    "InternLM": f"<|action_start|><|plugin|>\n{OBJECT}<|action_end|>",
    "MiniCPM": '<function name="note"><param name="text"><![CDATA[a b]]></param></function>',
    "Claude, as text": f"<function_calls>\n{INVOKE}\n</function_calls>",
}


def read(reply):
    return [(call.name, call.arguments, call.fault) for call in calls_in(reply, False)]


@pytest.mark.parametrize("call", NATIVE.values(), ids=NATIVE)
def test_native_calls_are_read_but_never_from_reasoning(call):
    assert read(call) == [("note", {"text": "a b"}, "")]
    for opens, closes, ends in (FAMILIES[name] for name in ("think", "Mistral", "Gemma 4", "Seed", "Cohere")):
        assert read(f"{opens}I could {call}{closes}Done.{ends}") == []
        with pytest.raises(NoAnswer):
            read(f"{opens}I could {call}")


@pytest.mark.parametrize("call", NATIVE.values(), ids=NATIVE)
def test_a_call_that_is_cut_off_in_its_arguments_is_not_run(call):
    assert all(fault for *_, fault in read(call[: call.index("a b") + 2]))


@pytest.mark.parametrize("inner", NATIVE.values(), ids=NATIVE)
def test_a_call_inside_an_argument_is_data(inner):
    outer = Call("edit", {"new": f"{inner} </think> <think>"})
    bare = outer.text().removeprefix("<tool_call>").removesuffix("</tool_call>")
    pythonic = f"[edit(new={outer.arguments['new']!r})]"
    for reply in (
        outer.text(),
        bare,
        f"```json\n{bare}\n```",
        pythonic,
        f"a</think>{pythonic}",
        f"[THINK]a[/THINK]{bare}",
    ):
        assert read(reply) == [("edit", outer.arguments, "")]


def test_bare_code_goes_to_the_python_tool():
    for reply in ("<|python_tag|>print(6 * 7)<|eom_id|>", "<|channel|>analysis to=python code<|message|>print(6 * 7)"):
        assert read(reply) == [("python", {"code": "print(6 * 7)"}, "")]


def test_several_calls():
    for reply in (f"<|python_tag|>{OBJECT}; {OBJECT}", f"{OBJECT}; {OBJECT}", "[note(text='a b'), note(text='a b')]"):
        assert read(reply) == [("note", {"text": "a b"}, "")] * 2


def test_nested_elements():
    body = "<a>@<item>@<b>1@</b>@</item>@<item>2@</item>@</a>".replace("@", M3)
    assert read(f'{M3}<invoke name="f">{M3}{body}{M3}</invoke>') == [("f", {"a": [{"b": "1"}, "2"]}, "")]


@pytest.mark.parametrize(
    "value", ["open('ran', 'w')", "1 + 1", "name", "f'{1}'", "[" * 500, "9" * 5000, "*a", "'a"], ids=len
)
def test_pythonic_arguments_are_only_ever_literals(value):
    [call] = calls_in(f"<function_calls>note(text={value})</function_calls>", False)
    assert "cannot be read" in call.fault


@pytest.mark.parametrize("text", ["[f(1)]", "[f(x=1)] is the list", 'Write "<tool_call>" to call.', "functools[0]"])
def test_text_that_only_resembles_a_call(text):
    assert read(text) == []


scalars = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text()
values = st.recursive(scalars, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=6)


@given(values)
def test_whatever_python_or_json_prints_is_read_back(value):
    as_json = Call("", value).text().removeprefix('<tool_call>{"name": "", "arguments": ').removesuffix("}</tool_call>")
    for written in (repr(value), as_json):
        assert read(f"<|tool_call_start|>[f(a={written})]<|tool_call_end|>") == [("f", {"a": value}, "")]


@given(st.lists(st.tuples(st.sampled_from(sorted(NATIVE.values())), st.slices(150)), max_size=5))
def test_any_splice_of_calls_is_read_without_an_error(pieces):
    try:
        calls = calls_in("".join(call[part.start : part.stop] for call, part in pieces), False)
    except NoAnswer:
        return
    assert all(call.fault or isinstance(call.arguments, dict) for call in calls)


@pytest.mark.parametrize("call", NATIVE.values(), ids=NATIVE)
def test_floods_of_unfinished_calls_are_read_in_linear_time(call):
    piece = call[: call.index("a b")]
    with suppress(NoAnswer):
        assert len(calls_in(piece * (100_000 // len(piece)), False)) <= 65


def test_calls_that_a_server_split_off_are_the_only_ones():
    given = [{"function": {"name": "edit", "arguments": {"new": "<think> [THINK] </think>"}}}]
    reply = Reply(f"</think>{NATIVE['Granite']}", reasoning=f"</think>{NATIVE['Seed']}", tool_calls=given)
    assert read(reply.whole) == [("edit", given[0]["function"]["arguments"], "")]


def test_score_plays_one_text_with_a_native_call_as_a_turn():
    [problem] = generate("ToolChain", 1)
    assert score(problem, f'[TOOL_CALLS]submit[ARGS]{{"answer": "{problem.answer}"}}').correct
    assert not score(problem, f'[THINK][TOOL_CALLS]submit[ARGS]{{"answer": "{problem.answer}"}}').correct
    assert begin(problem).step(f"<function_calls>submit(answer={problem.answer!r})</function_calls>").verdict.correct


def test_gpt_oss_may_leave_a_space_before_the_type_of_a_call():
    reply = '<|channel|>commentary to=functions.view <|constrain|> json<|message|>{"path": "."}<|call|>'
    assert [(call.name, call.arguments) for call in calls_in(reply, False)] == [("view", {"path": "."})]
