"""Find a reply's final answer, in time linear in its length."""

import re
from collections import deque

from rlvr_verifiers.limits import MAX_ANSWER_CHARACTERS, MAX_REPLY_CHARACTERS, OverLimit
from rlvr_verifiers.spec import AnswerFormat, Spec

_BOX = re.compile(r"\\(?:boxed|fbox) {0,3}\{(?!\})")  # An empty box only talks about the format.
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_OPEN_TAG = re.compile(r"<answer>", re.IGNORECASE)
_CLOSE_TAG = re.compile(r"</answer>", re.IGNORECASE)
_HINTS = {
    "boxed": "Put it in \\boxed{}.",
    "tags": "Put it between <answer> and </answer>.",
    "plain": "End the reply with it.",
}


class NoAnswer(Exception):
    pass


def marked(answer: str, answer_format: AnswerFormat) -> str:
    """The shortest reply that gives `answer` in the format."""
    if answer_format == "boxed":
        return f"\\boxed{{{answer}}}"
    if answer_format == "tags":
        return f"<answer>\n{answer}\n</answer>" if "\n" in answer else f"<answer>{answer}</answer>"
    return answer


def extract(spec: Spec, reply: str) -> str:
    """The answer as written. Raises `NoAnswer` or `OverLimit`."""
    if not isinstance(reply, str):
        raise TypeError(f"a reply must be text, not {type(reply).__name__}")
    if len(reply) > MAX_REPLY_CHARACTERS:
        raise OverLimit("characters in a reply", MAX_REPLY_CHARACTERS)
    _, closed, text = reply.rpartition("</think>")
    if "<think>" in text or (spec.thinking and not closed):
        raise NoAnswer("No answer found: the thinking never ended.")
    answer = _last_marked(text)
    if answer is None and spec.answer_format == "plain":
        answer = spec.verifier.find_unmarked(text)
    if not (answer := (answer or "").strip()):
        raise NoAnswer(f"No answer found. {_HINTS[spec.answer_format]}")
    if len(answer) > MAX_ANSWER_CHARACTERS:
        raise OverLimit("characters in an answer", MAX_ANSWER_CHARACTERS)
    return answer


def _last_marked(text: str) -> str | None:
    """An unclosed last mark gives "": the reply was cut off while replacing any earlier answer."""
    box, tag = _last_match(_BOX, text), _last_match(_OPEN_TAG, text)
    if tag:
        close = _CLOSE_TAG.search(text, tag.end())
        if not box or box.start() < tag.start():
            return text[tag.end() : close.start()] if close else ""
        if close and box.start() < close.start() and _BOX.search(text, tag.end(), box.start()):
            return text[tag.end() : close.start()]  # Several boxes inside tags are parts of one answer.
    return _box_content(text, box.end()) if box else None


def _box_content(text: str, start: int) -> str:
    depth = 1
    for token in _BRACE.finditer(text, start, start + MAX_ANSWER_CHARACTERS + 1):
        depth += (token[0] == "{") - (token[0] == "}")
        if depth == 0:
            return text[start : token.start()]
    if len(text) - start > MAX_ANSWER_CHARACTERS:
        raise OverLimit("characters in an answer", MAX_ANSWER_CHARACTERS)
    return ""


def _last_match(pattern: re.Pattern[str], text: str) -> re.Match[str] | None:
    found = deque(pattern.finditer(text), maxlen=1)
    return found[0] if found else None
