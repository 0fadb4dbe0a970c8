"""Find a reply's final answer, in time linear in its length."""

from rlvr_verifiers.code.base import CodeVerifier
from rlvr_verifiers.limits import MAX_ANSWER_CHARACTERS, MAX_REPLY_CHARACTERS, OverLimit
from rlvr_verifiers.reading.fences import fenced
from rlvr_verifiers.spec import AnswerFormat, Spec
from rlvr_verifiers.verifier import Verifier

_HINTS = {
    "boxed": "Put it in \\boxed{}.",
    "tags": "Put it between <answer> and </answer>.",
    "plain": "End the reply with it.",
}
_CODE_HINT = "Put your code in a fenced block, and close it."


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


def extract(spec: Spec, reply: str) -> str:
    """The answer as written. Raises `NoAnswer` or `OverLimit`."""
    text = after_thinking(reply, spec.thinking)
    answer = spec.verifier.find_answer(text, unmarked=spec.answer_format == "plain")
    is_code = isinstance(spec.verifier, CodeVerifier)
    if not (answer and answer.strip()):
        raise NoAnswer(f"No answer found. {_CODE_HINT if is_code else _HINTS[spec.answer_format]}")
    # A function's body needs its indentation.
    answer = answer.rstrip().lstrip("\r\n") if is_code else answer.strip()
    if len(answer) > MAX_ANSWER_CHARACTERS:
        raise OverLimit("characters in an answer", MAX_ANSWER_CHARACTERS)
    return answer


def after_thinking(reply: str, thinking: bool) -> str:
    """With `thinking`, the prompt has opened it."""
    if not isinstance(reply, str):
        raise TypeError(f"a reply must be text, not {type(reply).__name__}")
    if len(reply) > MAX_REPLY_CHARACTERS:
        raise OverLimit("characters in a reply", MAX_REPLY_CHARACTERS)
    has_tags = "<" in reply  # One character is found far faster than a word.
    _, closed, text = reply.rpartition("</think>") if has_tags else ("", "", reply)
    if (has_tags and "<think>" in text) or (thinking and not closed):
        raise NoAnswer("No answer found: the thinking never ended.")
    return text
