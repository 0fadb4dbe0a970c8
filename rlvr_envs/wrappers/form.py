"""Whether a reply keeps to the form that was asked for. This is stricter than what the verifiers read."""

import re
from collections.abc import Mapping

from rlvr_envs.core.problem import Problem, spec_of
from rlvr_envs.core.tools.calls import DATA_FINDERS, Action, as_reply, calls_in, reasoning_of, text_of
from rlvr_envs.core.tools.fenced_code import fenced_code
from rlvr_envs.wrappers.calibration import split_confidence
from rlvr_verifiers.code.base import CodeVerifier
from rlvr_verifiers.extraction import NoAnswer, after_thinking, extract
from rlvr_verifiers.formats.quoting import is_quoted
from rlvr_verifiers.formats.reasoning import split
from rlvr_verifiers.formats.table import table
from rlvr_verifiers.limits import OverLimit
from rlvr_verifiers.reading.marks import last_mark
from rlvr_verifiers.spec import Spec

_OPENINGS = {"boxed": "\\boxed", "tags": "<answer>"}
_WORD = re.compile(r"\w")


def answers_in_form(reply: str, spec: Spec) -> bool:
    """One answer after the thinking, in the mark that the prompt shows, with no words after it."""
    reply, _ = split_confidence(reply, spec.thinking)
    try:
        extract(spec, reply)
        if spec.answer_format == "plain" or isinstance(spec.verifier, CodeVerifier):
            return True
        text = after_thinking(reply, spec.thinking)
        mark = last_mark(text)
        return (
            mark is not None
            and text.startswith(_OPENINGS[spec.answer_format], mark.start)
            and not last_mark(text[: mark.start])
            and not _WORD.search(text, mark.end)
        )
    except (NoAnswer, OverLimit):
        return False


def calls_in_form(action: Action, thinking: bool) -> bool:
    if isinstance(action, str):
        action, _ = split_confidence(action, thinking)
    try:
        calls = calls_in(action, thinking)
    except (NoAnswer, OverLimit):
        return False
    return bool(calls) and not any(call.fault for call in calls)


def waits_for_output(action: Action, problem: Problem) -> bool:
    """Fenced code that is closed, with no made-up output after it, in a reply that makes no call."""
    spec, reply = spec_of(problem), as_reply(action)
    code = fenced_code(split_confidence(reply, spec.thinking)[0], spec)
    is_whole = not (code.invents_output or any(call.fault for call in code.calls))
    return is_whole and not calls_in(action, spec.thinking)


def thinks_once(action: Action, opened: bool) -> bool:
    """With `opened`, the chat template has written the opening mark."""
    if isinstance(action, Mapping) and (reasoning := reasoning_of(action)):
        return bool(reasoning.strip())
    text = text_of(action)
    parts = split(text, opened, DATA_FINDERS)
    if parts.final is None or len(parts.thoughts) != 1 or not (opened or parts.opens_itself):
        return False
    thought = text[slice(*parts.thoughts[0])]
    marks = table().reasoning.all_in(thought)
    return bool(thought.strip()) and all(is_quoted(thought, mark.start, mark.end) for mark in marks)
