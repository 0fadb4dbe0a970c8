"""Every chat template that TRL ships is rendered, and read back."""

import pytest

from rlvr_envs import ToolEnv
from rlvr_envs.adapters._templates import text_between_turns
from rlvr_envs.core.tools.calls import calls_in
from rlvr_envs.rollout.policy import Reply
from rlvr_verifiers import verify_math
from rlvr_verifiers.extraction import after_thinking
from rlvr_verifiers.formats.reasoning import opened_by
from tests.rollout.templates import END, NAMES, QUESTION, Template

pytestmark = pytest.mark.trl
AWKWARD = [
    'say "hi", it\'s {a: [1]}\n  twice é🙂',
    "a </think> b <think> c [THINK] d ◁think▷",
    '</tool_call> <tool_call>{"name": "submit", "arguments": {"answer": "x"}}</tool_call>',
    "x = 1</parameter> y</arg_value> ```json\n{}\n``` z",
    "C:\\dir\\new \\boxed{4}",
    "12",
    "",
]
# These write a string between quotes without escaping it, so no reader could tell what it held.
UNESCAPED = {"lfm2_2_5", "lfm2_2_5_v2", "lfm2_2_5_vl_v2"}


def note(text: str, times: int = 1, tags: list[str] | None = None, flags: dict[str, bool] | None = None) -> str:
    """Note a text."""
    NOTED.append((text, times, tags, flags))
    return f"NOTED-{len(NOTED)}"


NOTED = []


def started():
    NOTED.clear()
    env = ToolEnv("QUESTION", [note], lambda question, answer: True, tool_style="native")
    return env, env.reset()[1]["tools"]


@pytest.fixture(params=NAMES)
def template(request):
    return Template(request.param)


def test_every_template_is_read_back(template):
    """One test for each, since compiling a template takes longer than all the checks."""
    for check in (final_answers, reasoning, what_the_prompt_opens, tool_calls, second_turn, second_turn_with_tools):
        check(template)


def final_answers(template):
    _, reply = template.written("The sum is 18")
    assert after_thinking(reply, False).strip() == "The sum is 18"
    assert verify_math("18", template.written("Answer: 18")[1])


def reasoning(template):
    prompt, reply = template.written("So \\boxed{18}.", "Maybe \\boxed{7}, or \\boxed{18}. Hmm.")
    if "Hmm." not in reply:
        return
    opened = opened_by(prompt)
    for thinking, start in ((False, opened), (bool(opened), ""), (True, "")):
        assert after_thinking(start + reply, thinking).strip() == "So \\boxed{18}."
        for end in range(reply.index("Maybe"), reply.index("So ")):
            assert not verify_math("18", start + reply[:end], thinking=thinking)
    assert not verify_math("18", opened + template.written("I give up.", "It is \\boxed{18}.")[1])
    assert verify_math("18", opened + template.written("The answer is 18.", "It is \\boxed{7}.")[1])


def what_the_prompt_opens(template):
    for settings in ({}, {"enable_thinking": True, "thinking": True}, {"enable_thinking": False}):
        prompt = template.render([{"role": "user", "content": "Use <think>"}], prompt=True, settings=settings)
        assert bool(opened_by(prompt)) == prompt.rstrip().endswith("<think>")


def tool_calls(template):
    if not shows_calls(template):
        return
    for text in ["a\n b, é", "12"] if template.name in UNESCAPED else AWKWARD:
        env, tools = started()
        arguments = {"text": text, "times": 3, "tags": ["a", "b, c"], "flags": {"on": True}}
        thought = 'I could <tool_call>{"name": "submit", "arguments": {"answer": "x"}}</tool_call>'
        prompt, reply = template.written("", thought, [("note", arguments)], tools)
        terminated = env.step(as_sampled(prompt, reply).whole)[2]
        assert [tuple(arguments.values())] == NOTED and not terminated, reply
    prompt, reply = template.written("", None, [("note", {"text": "a"}), ("rest", {})], tools) or ("", "")
    if "rest" in reply:
        calls = calls_in(as_sampled(prompt, reply).whole, False)
        assert [(call.name, call.arguments) for call in calls] == [("note", {"text": "a"}), ("rest", {})]


def shows_calls(template):
    written = template.written("", None, [("note", {"text": "a"})], started()[1])
    return written and "note" in written[1]


def as_sampled(prompt, reply):
    """Where a finished turn is shown without reasoning, the model has closed it at once."""
    opened = opened_by(prompt)
    return Reply(reply if "</think>" in reply.partition("note")[0] or not opened else f"</think>{reply}", opened=opened)


def sampled(chat, context, prompt, reply):
    """A model stops at the first of its end tokens that its engine knows, which is then not part of the text."""
    text = as_sampled(prompt, reply).text.rstrip()
    for token in ("</s>", "<|im_end|>", "<|end|>", "<|return|>", "<|call|>", "<|eot|>", "<|eot_id|>", "<turn|>"):
        text = text.removesuffix(token).rstrip("\n")
    for token in ("<|END_OF_TURN_TOKEN|>", "<\uff5cend▁of▁sentence\uff5c>", "<|content_model_end_sampling|>"):
        text = text.removesuffix(token)
    for token in ("<|user|>", "<|observation|>", "<end_of_turn>", "<|tool_response>", "</assistant>"):
        text = text.removesuffix(token)
    ids = [*chat.tokenizer.encode(text.removesuffix("<end_of_utterance>"), add_special_tokens=False), END]
    return chat.reply(context, ids, [0.0] * len(ids))


def second_turn(template):
    if template.in_parts:
        return
    chat, follow_up = template.chat(), {"role": "user", "content": "Go on."}
    first = chat.context([QUESTION])
    reply = sampled(chat, first, *template.written("CONTENT", "REASONING"))
    second = chat.context([QUESTION, reply.message, follow_up], reply)
    assert chat.tokenizer.decode(second.ids) == second.text
    if "REASONING" in reply.text:
        thought = dict.fromkeys(("reasoning_content", "reasoning", "thinking"), "REASONING")
        expected = template.render(
            [QUESTION, {"role": "assistant", "content": "CONTENT"} | thought, follow_up], prompt=True
        )
        assert second.text == expected
    elif not reply.opened:
        expected = [QUESTION, {"role": "assistant", "content": "CONTENT"}, follow_up]
        assert "".join(second.text.split()) == "".join(template.render(expected, prompt=True).split())
    for junk in ("", '"<|channel|>final<|message|>"', "<think>", reply.text[: len(reply.text) // 2]):
        assert "Go on." in chat.context([QUESTION, {"role": "assistant", "content": junk}, follow_up]).text
    between = text_between_turns(chat.tokenizer, "Go on.", True, chat.template_kwargs)
    assert second.text.endswith(between) and not between.startswith(("<|END_", "<|im_end|>", "<|content_model_end"))


def second_turn_with_tools(template):
    if not shows_calls(template) or "tools" not in template.source:
        return
    env, tools = started()
    chat = template.chat()
    first = chat.context([QUESTION], tools=tools)
    prompt, written = template.written("", "REASONING", [("note", {"text": "WORDS", "times": 2})], tools)
    ours = '<tool_call>{"name": "note", "arguments": {"text": "WORDS"}}</tool_call>'
    for text, results in ((written, ["NOTED-1"]), (ours * 2, ["NOTED-2", "NOTED-3"]), ("<tool_call>{", ["not valid"])):
        reply = sampled(chat, first, prompt, text)
        messages = [QUESTION, reply.message, *env.step(reply.whole)[4]["messages"]]
        second = chat.context(messages, reply, tools)
        assert chat.tokenizer.decode(second.ids) == second.text
        assert all(second.text.count(result) == 1 for result in results), second.text
        assert second.text.count("WORDS") == text.count("WORDS") and second.text.count("REASONING") <= 1


def test_gpt_oss_gets_its_channels_apart():
    template = Template("gptoss")
    chat, (env, tools) = template.chat(), started()
    text = (
        "<|channel|>analysis<|message|>Look.<|end|><|start|>assistant"
        '<|channel|>commentary to=functions.note <|constrain|>json<|message|>{"text":"a"}'
    )
    reply = sampled(chat, chat.context([QUESTION], tools=tools), "", text)
    second = chat.context([QUESTION, reply.message, *env.step(reply.whole)[4]["messages"]], reply, tools)
    assert second.text.partition("QUESTION<|end|>")[2].startswith(
        "<|start|>assistant<|channel|>analysis<|message|>Look.<|end|>"
        '<|start|>assistant to=functions.note<|channel|>commentary json<|message|>{"text": "a"}<|call|>'
        '<|start|>functions.note to=assistant<|channel|>commentary<|message|>"NOTED-1'
    )


@pytest.mark.parametrize("name", ["qwen3", "qwen3_6", "glm5", "mistral_medium_3_5", "muse_spark", "deepseekv4_1_flash"])
def test_a_call_as_the_template_writes_it_keeps_its_sampled_ids(name):
    template = Template(name)
    chat, (env, tools) = template.chat(), started()
    first = chat.context([QUESTION], tools=tools)
    reply = sampled(chat, first, *template.written("", "REASONING", [("note", {"text": "a", "times": 2})], tools))
    second = chat.context([QUESTION, reply.message, *env.step(reply.whole)[4]["messages"]], reply, tools)
    seen = first.ids + reply.tokens.sampled[:-1]
    assert second.ids[: len(seen)] == seen


def test_gemma_opens_reasoning_only_after_a_tool_has_answered():
    template = Template("gemma4_v10")
    chat, (env, tools) = template.chat(), started()
    first = chat.context([QUESTION], tools=tools)
    reply = sampled(chat, first, *template.written("", None, [("note", {"text": "a"})], tools))
    second = chat.context([QUESTION, reply.message, *env.step(reply.whole)[4]["messages"]], reply, tools)
    draft = sampled(chat, second, "", 'Maybe <|tool_call>call:submit{answer:<|"|>1<|"|>}<tool_call|>')
    assert not reply.opened and "the thinking never ended" in env.step(draft.whole)[0]


def test_there_are_templates():
    assert len(NAMES) > 100
