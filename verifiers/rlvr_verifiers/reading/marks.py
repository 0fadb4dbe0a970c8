"""Find the last box or answer tag of a text."""

import re
from typing import NamedTuple

from rlvr_verifiers.limits import MAX_ANSWER_CHARACTERS, OverLimit

_BOX = re.compile(r"\\(?:boxed|fbox) {0,3}\{")
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_OPEN_TAG = re.compile(r"<answer>", re.IGNORECASE)
_CLOSE_TAG = re.compile(r"</answer>", re.IGNORECASE)
_FIRST_STRETCH, _LONGEST_OPENING = 256, 12

_MOST_MENTIONS, _CONTEXT = 20, 60
_MARKUP = r"(?:[ \t*$`'\"]|\\[(\[])*+"
_BLANK = re.compile(r" {0,3}(?:(?P<placeholder>\.\.\.|…|\\[lc]?dots|and(?= </)) {0,3})?(?:\}|</answer>)", re.IGNORECASE)
_TAG_AS_NOUN = re.compile(r"[`'\"]? tags?\b")
_TALK_BEFORE = re.compile(
    r"\b(?:in|into|inside|within|between|with|using|use[sd]?|the|an?|like(?: this)?|format(?:ted)?(?: is| as)?)"
    rf":?{_MARKUP}\Z",
    re.IGNORECASE,
)
_ANSWER_BEFORE = re.compile(rf"(?:\b(?:answer|result|is|get|equals)\b[* ]*+:?|=)\s*+{_MARKUP}\Z", re.IGNORECASE)
_ANNOUNCED = re.compile(rf"\banswer,? (?:is )?in [^.\n]{{0,25}}format:\s*+{_MARKUP}\Z", re.IGNORECASE)
_WORD_AFTER = re.compile(r"[^\w\n.!?]*+\w")
_OPERATOR_BEFORE = re.compile(r"[0-9] ?(?:[-+*/\u00d7\u00f7]|\\times|\\div|\\cdot) ?\Z")


class Mark(NamedTuple):
    content: str
    """Empty if the mark is unclosed or blank: the reply was cut off, or gave up, while replacing any earlier answer."""
    start: int
    end: int


def last_mark(text: str) -> Mark | None:
    """A mark that only talks about the format, as in "I put it in \\boxed{}", is passed over."""
    box = _last_opening(_BOX, "\\", text) if "\\" in text else None
    tag = _last_opening(_OPEN_TAG, "<", text) if "<" in text else None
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


def _last_opening(pattern: re.Pattern[str], first_character: str, text: str) -> re.Match[str] | None:
    opening = _last_match(pattern, first_character, text, len(text))
    mentions = 0
    while opening and mentions < _MOST_MENTIONS and _is_mention(text, opening):
        opening, mentions = _last_match(pattern, first_character, text, opening.start()), mentions + 1
    return opening


def _is_mention(text: str, opening: re.Match[str]) -> bool:
    """Whether a blank mark is talk about the format, and not the place where an answer should have come."""
    if not (blank := _BLANK.match(text, opening.end())):
        return opening.re is _OPEN_TAG and bool(_TAG_AS_NOUN.match(text, opening.end()))
    before, after = text[max(0, opening.start() - _CONTEXT) : opening.start()], blank.end()
    if _TALK_BEFORE.search(before) and not _ANNOUNCED.search(before):
        return True
    if blank["placeholder"] or _ANSWER_BEFORE.search(before):
        return False
    if _WORD_AFTER.match(text, after, after + _CONTEXT):
        return True
    # The blank of a puzzle, as in "7 = 3 + \boxed{}".
    return bool(_OPERATOR_BEFORE.search(before))


def _box(text: str, opening: re.Match[str]) -> Mark:
    depth, start = 1, opening.end()
    for token in _BRACE.finditer(text, start, start + MAX_ANSWER_CHARACTERS + 1):
        depth += (token[0] == "{") - (token[0] == "}")
        if depth == 0:
            return Mark(text[start : token.start()], opening.start(), token.end())
    if len(text) - start > MAX_ANSWER_CHARACTERS:
        raise OverLimit("characters in an answer", MAX_ANSWER_CHARACTERS)
    return Mark("", opening.start(), len(text))


def _last_match(pattern: re.Pattern[str], first_character: str, text: str, before: int) -> re.Match[str] | None:
    """Searches ever longer stretches from the end, where answers are."""
    end, length = text.rfind(first_character, 0, before) + 1, _FIRST_STRETCH
    while end > 0:
        start = max(0, end - length)
        for found in reversed([*pattern.finditer(text, start, end + _LONGEST_OPENING)]):
            if found.start() < end:
                return found
        end, length = start, 8 * length
    return None
