"""Find a reply's final answer, in time linear in its length."""

import re
from collections.abc import Sequence

from rlvr_verifiers.code.base import CodeVerifier
from rlvr_verifiers.formats.families import DEFAULT
from rlvr_verifiers.formats.final_text import with_our_boxes, without_framing
from rlvr_verifiers.formats.quoting import fenced_spans, is_quoted
from rlvr_verifiers.formats.reasoning import SpanFinder, split
from rlvr_verifiers.formats.table import table
from rlvr_verifiers.limits import MAX_ANSWER_CHARACTERS, MAX_REPLY_CHARACTERS, OverLimit
from rlvr_verifiers.reading.fences import code_blocks, fenced
from rlvr_verifiers.reading.marks import last_mark
from rlvr_verifiers.spec import AnswerFormat, Spec
from rlvr_verifiers.verifier import Verifier

_HINTS = {
    "boxed": "Put it in \\boxed{}.",
    "tags": "Put it between <answer> and </answer>.",
    "plain": "End the reply with it.",
}
_CODE_HINT = "Put your code in a fenced block, and close it."
_ALL_IN_TAGS = re.compile(r"<answer>(.*)</answer>", re.DOTALL)
_EMPTY_MARK = re.compile(r"\\\w+ *\{\s*\}|<answer>\s*</answer>", re.IGNORECASE)


class NoAnswer(Exception):
    pass


def marked(answer: str, answer_format: AnswerFormat) -> str:
    """The shortest reply that gives `answer` in the format."""
    if answer_format == "boxed":
        return f"\\boxed{{{answer}}}"
    if answer_format == "tags":
        return f"<answer>\n{answer}\n</answer>" if "\n" in answer else f"<answer>{answer}</answer>"
    return answer


def reply_giving(answer: str, verifier: Verifier, answer_format: AnswerFormat) -> str:
    """Code is fenced under every format."""
    return (
        fenced(answer, verifier.fence_tags[0]) if isinstance(verifier, CodeVerifier) else marked(answer, answer_format)
    )


def with_thought(reasoning: str, final: str | None) -> str:
    """A reply in our own marks, from its parts. With no `final` text, the reasoning never ended."""
    opener, closer = DEFAULT.opens[0], DEFAULT.closes[0]
    # Another family's reasoning may hold our mark as text, where it must close nothing.
    thought = opener + reasoning.replace(closer, f"{closer[:-1]} {closer[-1]}")
    if final is None:
        return thought
    reply = thought + closer + final
    return f"{thought}\n{closer}{final}" if is_quoted(reply, len(thought), len(thought + closer)) else reply


def skipping_thought(reply: str, thinking: bool) -> str:
    """A reply that goes straight to its answer. With `thinking`, it first closes what the prompt has opened."""
    return f"{DEFAULT.closes[0]}\n{reply}" if thinking else reply


def extract(spec: Spec, reply: str) -> str:
    """The answer as written. Raises `NoAnswer` or `OverLimit`."""
    verifier, unmarked = spec.verifier, spec.answer_format == "plain"
    if spec.thinking or not (isinstance(reply, str) and len(reply) <= MAX_REPLY_CHARACTERS and table().is_plain(reply)):
        start = final_start(reply, spec.thinking)
        text = without_framing(reply[start:])
        text = _whole_text(text, bool(start)) if unmarked and verifier.reads_whole_reply else with_our_boxes(text)
    else:
        start, text = 0, reply
    answer = verifier.find_answer(text, unmarked=unmarked)
    is_code = isinstance(verifier, CodeVerifier)
    if not (answer and answer.strip()):
        hint = _CODE_HINT if is_code else _HINTS[spec.answer_format]
        raise NoAnswer(f"No answer found{_why_not(reply[:start], text, is_code)}. {hint}")
    # A function's body needs its indentation.
    answer = answer.rstrip().lstrip("\r\n") if is_code else answer.strip()
    if len(answer) > MAX_ANSWER_CHARACTERS:
        raise OverLimit("characters in an answer", MAX_ANSWER_CHARACTERS)
    return answer


def marks_only_in_reasoning(reply: str, thinking: bool) -> bool:
    """For a reply whose reasoning has ended."""
    if not thinking and table().is_plain(reply):
        return False
    start = final_start(reply, thinking)
    return _has_a_mark(reply[:start]) and not _has_a_mark(with_our_boxes(reply[start:]))


def _has_a_mark(text: str) -> bool:
    return "\\boxed" in text or "<answer>" in text


def after_thinking(reply: str, thinking: bool) -> str:
    """The final text, as every family's reads alike. With `thinking`, the prompt has opened the reasoning."""
    return with_our_boxes(without_framing(reply[final_start(reply, thinking) :]))


def final_start(reply: str, thinking: bool, finders: Sequence[SpanFinder] = (fenced_spans,)) -> int:
    """Where the text after the reasoning starts. Raises `NoAnswer` or `OverLimit`."""
    if not isinstance(reply, str):
        raise TypeError(f"a reply must be text, not {type(reply).__name__}")
    if len(reply) > MAX_REPLY_CHARACTERS:
        raise OverLimit("characters in a reply", MAX_REPLY_CHARACTERS)
    start = split(reply, thinking, finders).final
    if start is None:
        raise NoAnswer("No answer found: the thinking never ended.")
    return start


def _whole_text(text: str, follows_reasoning: bool) -> str:
    """Some families put all that follows their reasoning between answer tags, which are then no part of the text."""
    tagged = _ALL_IN_TAGS.fullmatch(text.strip()) if follows_reasoning else None
    return with_our_boxes(tagged[1] if tagged else text, keeps_boxes=False)


def _why_not(reasoning: str, text: str, is_code: bool) -> str:
    if is_code and (blocks := code_blocks(text)) and not blocks[-1].code:
        return ": the last block of code is never closed"
    if not is_code and (mark := last_mark(text)) and not mark.content.strip():
        written = text[mark.start : mark.end]
        what = "box" if written.startswith("\\") else "<answer> tag"
        return f": the last {what} is {'empty' if _EMPTY_MARK.fullmatch(written) else 'never closed'}"
    if reasoning and not text.strip():
        return ": nothing follows the thinking, and an answer inside it does not count"
    if "```" in reasoning if is_code else _has_a_mark(reasoning):
        return " after the thinking, and an answer inside it does not count"
    return ""
