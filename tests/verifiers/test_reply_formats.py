# ruff: noqa: E501, RUF001
import itertools
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlvr_verifiers import (
    CallSyntax,
    Number,
    PythonTests,
    ReplyFormat,
    RlvrError,
    Text,
    register_reply_format,
    reply_formats,
    verify_math,
)
from rlvr_verifiers.extraction import NoAnswer, after_thinking, extract, with_thought
from rlvr_verifiers.formats import table as tables
from rlvr_verifiers.formats.reasoning import opened_by, split
from rlvr_verifiers.instructions.verifier import FollowsInstructions
from rlvr_verifiers.spec import Spec
from tests.helpers import judge

HARMONY = "<|channel|>analysis<|message|>"
# What opens reasoning, what stands between it and the final text, and what ends the reply.
FAMILIES = {
    "think": ("<think>\n", "\n</think>\n\n", "<|im_end|>\n<|endoftext|>"),
    "gpt-oss": (HARMONY, "<|end|><|start|>assistant<|channel|>final<|message|>", "<|return|>"),
    "gpt-oss with its header": (f"<|start|>assistant{HARMONY}", "<|end|><|start|>assistant<|channel|>final <|constrain|>json<|message|>", "<|end|>"),
    "gpt-oss stripped": ("analysis", "assistantfinal", ""),
    "Gemma 4": ("<|channel>thought\n", "\n<channel|>", "<turn|>"),
    "Mistral": ("[THINK]", "[/THINK]", "</s>"),
    "Seed": ("<seed:think>", "</seed:think>", "<seed:eos>"),
    "MiniMax": ("<mm:think>", "</mm:think>", "[e~["),
    "Kimi-VL": ("◁think▷", "◁/think▷", "[EOS]"),
    "Kimi K3": ("<|open|>think<|sep|>", "<|close|>think<|sep|><|open|>response<|sep|>", "<|close|>response<|sep|><|close|>message<|sep|><|end_of_msg|>"),
    "Cohere": ("<|START_THINKING|>", "<|END_THINKING|><|START_RESPONSE|>", "<|END_RESPONSE|><|END_OF_TURN_TOKEN|>"),
    "Granite": ("Here is my thought process:\n", "\nHere is my response:\n", "<|end_of_text|>"),
    "Hunyuan": ("<think:6124c78e>", "</think:6124c78e>", "<｜hy_eos｜>"),
    "ERNIE": ("<ernie:think>", "</ernie:think>\n<response>\n", "\n</response>\n</s>"),
    "EXAONE": ("<thought>\n", "\n</thought>\n", "[|endofturn|]"),
    "K2 Horizon": ("<ifm|think_fast>", "</ifm|think_fast>", ""),
    "Apertus": ("<|inner_prefix|>", "<|inner_suffix|>", "<|assistant_end|>"),
    "Muse": (" to=self<|message|>", "<|eom|><|start|>assistant to=user<|message|>", "<|eot|>"),
    "Muse stripped": (" to=self", "assistant to=user", ""),
    "Inkling": ("<|content_thinking|>", "<|end_message|><|message_model|><|content_text|>", "<|end_message|>"),
    "OpenThoughts": ("<|begin_of_thought|>", "<|end_of_thought|>\n<|begin_of_solution|>", "<|end_of_solution|>"),
    "thinking": ("<thinking>", "</thinking>", "<｜end▁of▁sentence｜>"),
    "reasoning": ("<reasoning>", "</reasoning>", "<pad>" * 3000),
}  # fmt: skip
each_family = pytest.mark.parametrize(("opens", "closes", "ends"), FAMILIES.values(), ids=FAMILIES)


@each_family
def test_only_what_follows_the_reasoning_is_judged(opens, closes, ends):
    for thinking in (False, True):
        assert verify_math("18", f"{opens}Maybe \\boxed{{7}}.{closes}Answer: 18{ends}", thinking=thinking)
        for cut_off in (
            f"{opens}Maybe \\boxed{{18}}",
            f"{opens}So \\boxed{{18}}{ends}",
            f"{opens}So \\boxed{{18}}{closes}",
        ):
            assert verify_math("18", cut_off, thinking=thinking).status == "no_answer"
        assert not verify_math("18", f"{opens}It is \\boxed{{18}}.{closes}I give up.{ends}", thinking=thinking)


@each_family
def test_a_whole_reply_is_judged_without_any_mark(opens, closes, ends):
    rules = FollowsInstructions([("punctuation:no_comma", {}), ("startend:quotation", {})])
    assert judge(rules, f'{opens}Well, well.{closes}"Fine"{ends}', answer_format="plain")
    assert not judge(rules, f'{opens}Try "Fine"{closes}"Well, no"{ends}', answer_format="plain")
    lenient = FollowsInstructions([("punctuation:no_comma", {})])
    for token in re.finditer(r"<[^>]*>|\w+", closes):
        assert not judge(lenient, f"{opens}Fine{closes[: token.end()]}", answer_format="plain")


def test_a_whole_reply_is_judged_without_the_box_around_it():
    rules = FollowsInstructions([("startend:quotation", {})])
    for reply in ('<think>a</think>\n<answer>\n"Fine"\n</answer>', '<|begin_of_box|>"Fine"<|end_of_box|>'):
        assert judge(rules, reply, answer_format="plain")


def test_no_family_closes_the_reasoning_of_another():
    for (name, (opens, own, _)), (other, (_, closes, _)) in itertools.permutations(FAMILIES.items(), 2):
        if name.split()[0] != other.split()[0] and not ("stripped" in name and "Muse" in other):
            assert verify_math("18", f"{opens}Maybe{closes}\\boxed{{18}}").status == "no_answer", (name, other)
            assert verify_math("18", f"{opens}Maybe{closes}\\boxed{{7}}{own}\\boxed{{18}}"), (name, other)


@pytest.mark.parametrize(
    ("reply", "thinking", "final"),
    [
        ("a [/THINK] b", False, "b"),
        ("a </seed:think> b", True, "b"),
        ("a<|end|><|start|>assistant<|channel|>final<|message|>b", True, "b"),
        ("a [/THINK] b </think> c", False, "c"),
        ("a [THINK] b </think> c", False, "c"),
        ("a <thinking>b</thinking> c", True, None),
        ("a<|end|>", True, None),
        ("<think>a</think>b [THINK] c", False, None),
        ("<think>a</think>b [/THINK] c", False, "b [/THINK] c"),
        ("<thinking>a</thinking> b </think> c", False, "c"),
        ("Sure. <seed:think> a", False, None),
        (f"{HARMONY}a<|end|><|start|>assistant{HARMONY}b", False, None),
        ("<|channel|>commentary<|message|>a", False, None),
        ("<|channel|>final<|message|>a<|end|>", False, "a"),
        ("<think>```python\na\n</think>\n```python\nb\n```", False, "```python\nb\n```"),
        ("```\na\n</think>\n```\nb\n```", False, "```\nb\n```"),
        ("<think>```\na\n```</think>```python\nb\n```", False, "```python\nb\n```"),
        ('<think>I say "hi"</think>"Hello"', False, '"Hello"'),
        ("<think>It's done.</think>'a' it is", False, "'a' it is"),
        ('<think>It ends with "</think>", so a', False, None),
        ("<think>I use <think> </think> tags, so a", False, None),
        ("It ends with `</think>`, so a", True, None),
    ],
)
def test_mixed_and_misplaced_marks(reply, thinking, final):
    start = split(reply, thinking).final
    assert (None if start is None else after_thinking(reply, thinking).strip()) == final


@pytest.mark.parametrize(
    "text",
    [
        'Use `<think>` or "[THINK]" to open it.',
        "I was asked for <thinking> tags, and for <think> and </think> tags.",
        "```python\n# Strips <think> and what follows, up to [/THINK]\nx = s.split('</think>')\n```",
        'text = re.sub(r"<think>.*?</think>", "", text)',
        '{"open": "a <seed:think> b"}',
        "analysis of the data shows it",
        "analysis_result = 4",
        "finally, it is 4",
        "Here's my thought process: it is 4. Here is my answer: 4",
        "It is 4. <reasoning>It must be.</reasoning>",
        "For x < 3 and [a, b], it is [4]",
    ],
)
def test_marks_as_ordinary_text(text):
    assert after_thinking(text, False) == text
    assert (
        after_thinking(f"<think>Hm.</think>{text}", False) == after_thinking(f"[THINK]Hm.[/THINK]{text}", True) == text
    )


def test_code_that_holds_marks_is_extracted_whole():
    code = 'def f(s):\n    """\n    <think>\n    """\n    return s.split("</think>")[-1] + "<|begin_of_box|><|im_end|>"'
    spec = Spec(PythonTests(["f"], ["assert f"]))
    for before in ("", "<think>a</think>", "a</think>", "[THINK]a[/THINK]"):
        assert extract(spec, f"{before}```python\n{code}\n```<|im_end|>") == code
    assert extract(spec, f"<|begin_of_box|>```python\n{code}\n```<|end_of_box|>") == code


@pytest.mark.parametrize("answer_format", ["boxed", "tags", "plain"])
@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("It is <|begin_of_box|>a b<|end_of_box|>.<|user|>", "a b"),
        ("<answer>It is <|begin_of_box|>a<|end_of_box|></answer>", "a"),
        ("<|begin_of_box|>\\boxed{a}<|end_of_box|>", "a"),
        ("\\boxed{<|begin_of_box|>a<|end_of_box|>}", "a"),
        ("<|begin_of_box|>a}b<|end_of_box|>", "a}b"),
        ("\\boxed{b}. No. It is <|begin_of_box|>a<|end_of_box|>", "a"),
        ("\\boxed{a}. No: <|begin_of_box|>b}", None),
        ("\\boxed{a}. No: <|begin_of_box|><|end_of_box|>", None),
        ("<think><|begin_of_box|>a<|end_of_box|>", None),
    ],
)
def test_glm_boxes(reply, answer, answer_format):
    assert judge(Text("a"), reply, answer_format=answer_format).answer == answer


def test_two_glm_boxes_hedge_as_two_of_ours_do():
    assert not verify_math("4", "<|begin_of_box|>3<|end_of_box|> or <|begin_of_box|>4<|end_of_box|>")


@pytest.mark.parametrize(
    "ending",
    [
        "That was a slip. Final answer: \\boxed{}",
        "I drop it. **Final Answer**\n\n\\[\n\\boxed{}\n\\]",
        "No. The answer is $\\boxed{ }$, as I cannot tell.",
        "Wrong, so x = \\boxed{} for now.",
        "I take it back. \\boxed{}",
        "No.\n\\boxed{}\nI cannot solve it.",
        "No. <answer></answer>",
        "No. My answer in the required format: \\boxed{}",
        "No, I leave it empty: \\boxed{}",
        "No. The answer: \\fbox{}.",
    ],
)
def test_an_empty_last_box_withdraws_the_answer(ending):
    for verdict in (verify_math("6", f"First \\boxed{{6}}. {ending}"), judge(Number(6), f"\\boxed{{6}}. {ending}")):
        assert verdict.status == "no_answer" and "is empty" in verdict.feedback


@pytest.mark.parametrize(
    "ending",
    [
        "I put it in \\boxed{}.",
        "Put your final answer within \\boxed{}",
        "(The answer is in $\\boxed{ }$ as asked.)",
        "The \\boxed{} above holds it.",
        "\\boxed{} was asked for.",
        "The required format is `\\boxed{}`.",
        "I wrote it like this: \\boxed{...}",
        "It stands in <answer></answer> tags.",
        "I did not need <answer> tags.",
        "It goes between <answer> and </answer>.",
        "It fills the gap of 10 = 4 + \\boxed{}",
    ],
)
def test_a_mention_of_the_format_loses_no_answer(ending):
    assert verify_math("6", f"So it is \\boxed{{6}}. {ending}") and judge(Number(6), f"\\boxed{{6}}. {ending}")


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ("<think>\\boxed{4}</think> Done.", "after the thinking, and an answer inside it does not count"),
        ("[THINK]\\boxed{4}[/THINK]", "nothing follows the thinking"),
        ("\\boxed{4} check: \\boxed{", "the last box is never closed"),
        ("<answer>4", "the last <answer> tag is never closed"),
        ("<seed:think>\\boxed{4}", "the thinking never ended"),
        ("Done.", "No answer found. Put it in \\boxed{}."),
    ],
)
def test_the_feedback_says_why_there_is_no_answer(reply, reason):
    assert reason in judge(Number(4), reply).feedback


def test_the_feedback_on_code_says_why_too():
    with pytest.raises(NoAnswer, match="block of code is never closed"):
        extract(Spec(PythonTests(["f"], ["assert f"])), "```python\nf = 1")


def test_reported_replies(public_data):
    kinds = {"empty-last-box-after-an-answer", "cut-off-reasoning-in-other-tags", "deepseek-end-token"}
    rows = [row for row in map(json.loads, (public_data / "reported_replies.jsonl").open()) if row["kind"] in kinds]
    assert [verify_math(row["gold"], row["response"]).correct for row in rows] == [row["label"] for row in rows] != []


@pytest.mark.parametrize(
    ("prompt", "opened"),
    [
        ("<|im_start|>assistant\n<think>\n", "<think>\n"),
        ("<seed:bos>assistant\n<seed:think>", "<seed:think>"),
        ("[|assistant|]<thought>\n", "<thought>\n"),
        ("<|im_start|>assistant\n<think>\nOkay, so", "<think>"),
        ("User: 1 + 1?\nAssistant: <think>", "<think>"),
        ("<|im_start|>assistant\n<think>\n\n</think>\n\n", ""),
        ("<|im_start|>user\nBegin with <think><|im_end|>\n<|im_start|>assistant\n", ""),
        ("<｜User｜>Begin with <think><｜Assistant｜>", ""),
        ([{"role": "user", "content": "<think>"}], ""),
    ],
)
def test_what_a_prompt_opens(prompt, opened):
    assert opened_by(prompt) == opened


PIECES = [piece for marks in FAMILIES.values() for piece in marks if 0 < len(piece) < 99]
PIECES += ["<think>", "</think>", "<|begin_of_box|>", "<|end_of_box|>", "\\boxed{", "}", "<answer>", "</answer>"]
PIECES += ['"', "'", "`", "```", "\n", " ", " tags", "in ", "a", "\ud800"]
texts = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@given(texts, st.booleans())
def test_any_mixture_of_marks_gets_a_verdict(text, thinking):
    assert not verify_math("18", text, thinking=thinking)
    parts = split(text, thinking)
    bounds = [*itertools.chain(*parts.thoughts), len(text) if parts.final is None else parts.final]
    assert bounds == sorted(bounds)


@given(texts)
def test_the_quick_test_for_plain_replies_changes_nothing(text):
    assert not tables.table().is_plain(text) or after_thinking(text, False) == text


@given(texts, st.sampled_from(["", '"', "`", " tags", "' '"]))
def test_reasoning_that_a_server_split_off_stays_reasoning(reasoning, start):
    assert verify_math("18", with_thought(f"{reasoning}\\boxed{{18}}", None)).status == "no_answer"
    assert after_thinking(with_thought(reasoning, f"{start}Yes{start}"), False) == f"{start}Yes{start}"


@pytest.mark.parametrize(
    "piece",
    [
        "<think></think>",
        "[/THINK]",
        '"</think>',
        "```\n<think>",
        " <|im_end|></s>",
        "<|begin_of_box|>",
        "in \\boxed{}",
        " ",
    ],
)
def test_floods_of_marks_are_read_in_linear_time(piece):
    assert not judge(Number(1), piece * (400_000 // len(piece)))


@pytest.fixture
def registered():
    yield register_reply_format
    tables._registered.clear()
    tables.table.cache_clear()


def test_the_built_in_formats_are_valid():
    for each in reply_formats():
        each.validate()
    assert len({each.name for each in reply_formats()}) == len(reply_formats())


def test_a_format_of_your_own(registered):
    draft = "§ponder \\boxed{18}"
    assert verify_math("18", draft)
    registered(ReplyFormat("acme", opens=["§ponder"], closes=["§done"], box=("«", "»"), end_tokens=["§bye"]))
    assert not verify_math("18", draft) and opened_by("Reply: §ponder") == "§ponder"
    assert verify_math("18", "§ponder «7» §done «18» §bye", require_marked=True)
    assert verify_math("18", "Answer: 18§bye")


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"opens": "<a>", "closes": ["</a>"]}, "must be a list of texts"),
        ({"opens": [""], "closes": ["</a>"]}, "must be a list of texts"),
        ({"opens": ["<a>"]}, "both to open and to close"),
        ({"opens": ["|"], "closes": ["|"]}, "the same mark"),
        ({"end_tokens": ["**end**"]}, "cannot start or end with"),
        ({"box": ("<b>",)}, "two different marks"),
        ({"headers": ["(a)"]}, "no groups"),
        ({"headers": ["a("]}, "no regular expression"),
        ({"calls": ["<call>"]}, "list of CallSyntax"),
        ({"calls": [CallSyntax("a*")]}, "must match some text"),
        ({"calls": [CallSyntax("<a>", "yaml")]}, "must be one of"),
        ({"calls": [CallSyntax("<(?P<name>a)>", "tags")]}, "needs end"),
    ],
)
def test_a_broken_format_is_refused(registered, fields, message):
    with pytest.raises(RlvrError, match=message):
        registered(ReplyFormat("acme", **fields))


def test_a_plugin_reaches_a_process_that_only_verifies(fresh_python, tmp_path, monkeypatch):
    (tmp_path / "acme_format.py").write_text(
        "from rlvr_verifiers import *\nregister_reply_format(ReplyFormat('acme', opens=['<a>'], closes=['</a>']))"
    )
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RLVR_PLUGINS", "acme_format")
    result = fresh_python("-c", "import rlvr_verifiers as r; print(r.verify_math('1', '<a>\\\\boxed{1}').status)")
    assert result.stdout.strip() == "no_answer", result.stderr


def test_closing_words_after_a_box_in_the_reasoning_are_told_why_they_fail():
    assert "inside the thinking does not count" in verify_math("4", r"<think>\boxed{4}</think> Done.").feedback
    assert "thinking" not in verify_math("4", r"<think>\boxed{4}</think> \boxed{5}").feedback
    assert verify_math("4", r"<think>\boxed{5}</think> It is 4.")
