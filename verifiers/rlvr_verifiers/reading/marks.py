"""Find the last box or answer tag of a text."""

import re
from collections import deque
from typing import NamedTuple

from rlvr_verifiers.limits import MAX_ANSWER_CHARACTERS, OverLimit

_BOX = re.compile(r"\\(?:boxed|fbox) {0,3}\{(?!\})")  # An empty box only talks about the format.
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_OPEN_TAG = re.compile(r"<answer>", re.IGNORECASE)
_CLOSE_TAG = re.compile(r"</answer>", re.IGNORECASE)
_FIRST_STRETCH, _LONGEST_OPENING = 256, 12


class Mark(NamedTuple):
    content: str
    """Empty if the mark is unclosed: the reply was cut off while replacing any earlier answer."""
    start: int
    end: int


def last_mark(text: str) -> Mark | None:
    box, tag = _last_match(_BOX, "\\", text), _last_match(_OPEN_TAG, "<", text)
    if tag:
        close = _CLOSE_TAG.search(text, tag.end())
        outside = not box or box.start() < tag.start()
        if outside and not close:
            return Mark("", tag.start(), len(text))
        # Several boxes inside tags are parts of one answer.
        if close and (
            not box or outside or (box.start() < close.start() and _BOX.search(text, tag.end(), box.start()))
        ):
            return Mark(text[tag.end() : close.start()], tag.start(), close.end())
    return _box(text, box) if box else None


def _box(text: str, opening: re.Match[str]) -> Mark:
    depth, start = 1, opening.end()
    for token in _BRACE.finditer(text, start, start + MAX_ANSWER_CHARACTERS + 1):
        depth += (token[0] == "{") - (token[0] == "}")
        if depth == 0:
            return Mark(text[start : token.start()], opening.start(), token.end())
    if len(text) - start > MAX_ANSWER_CHARACTERS:
        raise OverLimit("characters in an answer", MAX_ANSWER_CHARACTERS)
    return Mark("", opening.start(), len(text))


def _last_match(pattern: re.Pattern[str], first_character: str, text: str) -> re.Match[str] | None:
    """Searches ever longer stretches from the end, where answers are."""
    end, length = text.rfind(first_character) + 1, _FIRST_STRETCH
    while end > 0:
        start = max(0, end - length)
        matches = (found for found in pattern.finditer(text, start, end + _LONGEST_OPENING) if found.start() < end)
        if last := deque(matches, maxlen=1):
            return last[0]
        end, length = start, 8 * length
    return None
