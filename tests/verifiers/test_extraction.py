import pytest

from rlvr_verifiers import Number, Text
from rlvr_verifiers.limits import MAX_ANSWER_CHARACTERS, MAX_REPLY_CHARACTERS
from tests.helpers import judge


@pytest.mark.parametrize("answer_format", ["boxed", "tags", "plain"])
@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        (r"So \boxed{8}.", "8"),
        ("<answer> 8 </answer>", "8"),
        ("<ANSWER>8</Answer>", "8"),
        (r"\boxed{\frac{16}{2}}", r"\frac{16}{2}"),
        (r"\boxed{\{8}", r"\{8"),
        (r"\boxed{7} no, <answer>8</answer>", "8"),
        (r"<answer>7</answer> no, \boxed{8}", "8"),
        (r"<answer>It is \boxed{8}.</answer>", "8"),
        (r"<answer>\boxed{7} or \boxed{8}</answer>", r"\boxed{7} or \boxed{8}"),
        (r"<think>\boxed{7}</think>\boxed{8}", "8"),
        (r"\boxed{7}</think>\boxed{8}", "8"),
        (r"\boxed{8}" + " and more" * 50_000, "8"),
        (r"<think>\boxed{8}", None),
        (r"<think>\boxed{8}</think>", None),
        (r"\boxed{8}<think>but wait", None),
        (r"<think>a</think>\boxed{8}<think>", None),
        (r"\boxed{8}, no: \boxed{9", None),
        ("<answer>8</answer>, no: <answer>9", None),
        (r"\boxed{8}, in \boxed{} as asked", "8"),
        (r"\boxed{}", None),
        ("", None),
    ],
    ids=lambda value: str(value)[:40],
)
def test_the_last_answer_after_thinking_counts(reply, answer, answer_format):
    verdict = judge(Number(8), reply, answer_format=answer_format)
    assert verdict.answer == answer
    assert (verdict.status == "no_answer") == (answer is None)


def test_only_the_plain_format_reads_an_unmarked_answer():
    assert judge(Number(8), "3 + 5 = 8", answer_format="plain")
    assert judge(Number(8), "3 + 5 = 8").status == "no_answer"
    assert judge(Number(8), "8", answer_format="tags").status == "no_answer"


@pytest.mark.parametrize("reply", ["Lima", "Hmm.\nLima\n", "The answer is Lima.", "**Answer:** Lima", "```\nLima\n```"])
def test_unmarked_text(reply):
    assert judge(Text("Lima"), reply, answer_format="plain")


def test_a_template_that_opens_thinking_needs_it_closed():
    assert judge(Number(8), r"maybe \boxed{8}", thinking=True).status == "no_answer"
    assert judge(Number(8), r"hmm</think>\boxed{8}", thinking=True)


def test_size_limits():
    assert judge(Number(8), r"\boxed{8}".rjust(MAX_REPLY_CHARACTERS))
    assert judge(Number(8), r"\boxed{8}".rjust(MAX_REPLY_CHARACTERS + 1)).status == "limit"
    longest = "a" * MAX_ANSWER_CHARACTERS
    for template in ("\\boxed{%s}", "<answer>%s</answer>"):
        assert judge(Text(longest), template % longest)
        assert judge(Text(longest), template % (longest + "a")).status == "limit"


def test_a_reply_that_is_not_text_is_the_callers_fault():
    with pytest.raises(TypeError, match="must be text"):
        judge(Number(8), None)
