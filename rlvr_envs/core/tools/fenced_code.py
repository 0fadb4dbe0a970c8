"""Find the Python that a tool-integrated model writes in a fenced block, as ToRA and Qwen2.5-Math do."""

import ast
import re
from collections.abc import Container, Sequence
from typing import NamedTuple

from rlvr_envs.core.tools.bodies import Call
from rlvr_envs.core.tools.calls import DATA_FINDERS, MAX_CALLS
from rlvr_verifiers.code.base import CodeVerifier
from rlvr_verifiers.extraction import NoAnswer, final_start
from rlvr_verifiers.formats.final_text import with_our_boxes, without_framing
from rlvr_verifiers.limits import MAX_ANSWER_CHARACTERS, OverLimit
from rlvr_verifiers.reading.fences import Block, code_blocks
from rlvr_verifiers.reading.unmarked import after_lead_in
from rlvr_verifiers.spec import Spec

_TAGS = ("python", "py", "python3")
_OUTPUT = re.compile(r"``` ?output\b", re.IGNORECASE)
_ABOUT_THE_CODE = re.compile(
    r"\b(?:code|script|program|snippet|run(?:s|ning)?|execut\w+|outputs?|print\w*|let(?:['\u2019]s| us| me))\b", re.I
)
_UNCLOSED = Call("python", fault="The block of code is never closed, so it was not run.")


class FencedCode(NamedTuple):
    calls: Sequence[Call] = ()
    invents_output: bool = False
    """The model did not wait for the result, and wrote one itself."""


def fenced_code(reply: str, spec: Spec, already_run: Container[str] = ()) -> FencedCode:
    """The blocks that a reply asks to have run. A reply that gives its final answer asks for none.

    All from an `output` block on is passed over, since the model made it up, and with it any answer that follows.
    But a final answer may quote code that is among those `already_run`, with its output.
    """
    if _answer_may_be_code(spec):
        return FencedCode()
    try:
        text = without_framing(reply[final_start(reply, spec.thinking, DATA_FINDERS) :]).replace("\r\n", "\n")
    except (NoAnswer, OverLimit):
        return FencedCode()
    blocks = [block for block in code_blocks(text) if block.tag in _TAGS and block.start < block.end]
    closed = [block for block in blocks if block.code]
    new = next((block for block in closed if block.code not in already_run), None)
    if new and (output := _OUTPUT.search(text, new.end)):
        asked = [block for block in closed if new.start <= block.start and block.end <= output.start()]
        return FencedCode(_calls(asked), invents_output=bool(text[output.end() :].strip()))
    if not blocks or _gives_an_answer(text, blocks, spec):
        return FencedCode()
    return FencedCode(_calls(blocks))


def _answer_may_be_code(spec: Spec) -> bool:
    takes_any_text = spec.verifier.reads_whole_reply and spec.answer_format == "plain"
    return takes_any_text or isinstance(spec.verifier, CodeVerifier)


def _calls(blocks: Sequence[Block]) -> list[Call]:
    return [Call("python", {"code": block.code}) if block.code else _UNCLOSED for block in blocks[: MAX_CALLS + 1]]


def _gives_an_answer(text: str, blocks: Sequence[Block], spec: Spec) -> bool:
    """A box that the code would print is no answer. Under the plain format, what follows the last block may be."""
    pieces, position = [], 0
    for block in blocks:
        # An unclosed block may have swallowed the answer, so it stays.
        if block.code:
            pieces.append(text[position : block.start])
            position = block.end
    # A word stands in for the code, so that tags around a block are not left empty.
    prose = "code\n".join([*pieces, text[position:]])
    closing_words = text[blocks[-1].end :].lstrip(" \t\n`~")
    try:
        if spec.verifier.find_answer(with_our_boxes(prose), unmarked=False):
            return True
        if spec.answer_format != "plain":
            return False
        # Most verifiers would find something to judge in "This code solves 2x = 1."
        if _ABOUT_THE_CODE.search(after_lead_in(closing_words) or closing_words):
            return False
        if closing_words:
            return bool(spec.verifier.find_answer(closing_words, unmarked=True))
    except OverLimit:
        return True
    return _is_a_value(blocks[-1].code)


def _is_a_value(code: str) -> bool:
    """A block that holds only `[1, 2]` states a value, and leaves nothing to compute."""
    try:
        ast.literal_eval(code[:MAX_ANSWER_CHARACTERS])
    except (SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
        return False
    return True
