"""Words around an answer that deny it, or offer another."""

import re

NEAR, LINE = 80, 4000
"""How many characters are searched beside an answer, and for one."""
MARKUP = r"(?:[\s$*`:]|\\[()\[\],; ]|\\q?quad|\\displaystyle|\\text\{|\})"
_DENIAL = (
    r"\b(?:not|never|cannot|no longer|rather than|instead of|other than)(?: be| equal(?: to)?| simply| just)?|n['’]t"
    r"(?: be| equal)?|\\neq?|≠|(?:\bnot|n['’]t) (?:think|believe|know|say|determine) (?:that |if |whether )?"
    r"(?:the answer is|it is|it['’]s)"
)
_DENIED = re.compile(rf"(?:{_DENIAL})(?!:){MARKUP}*(?:[a-z] ?= ?)?\Z", re.IGNORECASE)
_PART_OF_MORE = re.compile(
    r"(?:\b(?:(?:more|less|greater|fewer) than|(?:root|out|half|thirds?|quarters?|percent|power) of)"
    rf"|[0-9] (?:hours?|feet|foot|minutes?)){MARKUP}*\Z",
    re.IGNORECASE,
)
DISOWNED = re.compile(
    rf"{MARKUP}*+(?:,? ?(?:which|but (?:this|that|it)) )?(?:is|was|would be)"
    r"(?: wrong| incorrect|(?: not|n['’]t) (?:correct|right|the (?:\w+ )?answer))\b",
    re.IGNORECASE,
)
ALTERNATIVE = re.compile(r"\b(?:or|alternatively|maybe|perhaps|possibly)\b", re.IGNORECASE)
SECOND_THOUGHT = re.compile(
    r"\b(?:wait(?! (?:for|is|time|until)\b)|actually|correction"
    r"|(?:my|made a) mistake|(?:that|this|which)(?:['’]s| is| was) (?:wrong|incorrect))\b",
    re.IGNORECASE,
)


def is_denied(text: str, start: int) -> bool:
    before = text[max(0, start - NEAR) : start]
    lower = before.lower()
    hinted = "no" in lower or "n'" in lower or "ne" in lower or "than" in lower or "instead" in lower
    return (hinted or not before.isascii()) and _DENIED.search(before) is not None


def as_said(sentence: str, start: int, end: int, answer: str) -> str:
    doubted = is_denied(sentence, start) or _PART_OF_MORE.search(sentence, max(0, start - NEAR), start)
    return f"not {answer}" if doubted or DISOWNED.match(sentence, end) else answer
