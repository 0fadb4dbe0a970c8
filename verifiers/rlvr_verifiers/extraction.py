"""Find a reply's final answer, in time linear in its length."""

from rlvr_verifiers.limits import MAX_ANSWER_CHARACTERS, MAX_REPLY_CHARACTERS, OverLimit
from rlvr_verifiers.spec import AnswerFormat, Spec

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
    has_tags = "<" in reply  # One character is found far faster than a word.
    _, closed, text = reply.rpartition("</think>") if has_tags else ("", "", reply)
    if (has_tags and "<think>" in text) or (spec.thinking and not closed):
        raise NoAnswer("No answer found: the thinking never ended.")
    answer = spec.verifier.find_answer(text, unmarked=spec.answer_format == "plain")
    if not (answer := (answer or "").strip()):
        raise NoAnswer(f"No answer found. {_HINTS[spec.answer_format]}")
    if len(answer) > MAX_ANSWER_CHARACTERS:
        raise OverLimit("characters in an answer", MAX_ANSWER_CHARACTERS)
    return answer
