"""Find the last number in running text."""

import re

from rlvr_verifiers.reading.numbers import COMMA_GROUPS, SPACED_GROUPS, UNSIGNED, ascii_numbers

_IN_PROSE = re.compile(
    rf"(?<![\w.])(?:(?:{COMMA_GROUPS}|{SPACED_GROUPS})(?:\.[0-9]++)?|{UNSIGNED}"
    r"|\\[dt]?frac\{[^{}]*+\}\{[^{}]*+\})(?P<ordinal>st|nd|rd|th)?",
    re.ASCII,
)
_OPENING_MARKUP = r"(?:[*$]|\\[,;! ]|\\[a-z]+\{)*"
# A dash is a sign if it touches the number and follows no operand, or if it opens a formula.
_SIGN_BEFORE = re.compile(rf"(?:(?<![\w)}}])-|(?:[=$(\[]|\bis)\s*-\s+){_OPENING_MARKUP}\Z")
_OPERATOR_BEFORE = re.compile(r"(?:\\sqrt(?:\[\d+\])?|√|\^|_) ?[{(]?-?\Z")
_CONTEXT = 40


def last_number(text: str) -> str:
    """The last number in running text, as written, or ""."""
    text = ascii_numbers(text)
    last = None
    for match in _IN_PROSE.finditer(text):
        if not match["ordinal"]:
            last = match
    if last is None:
        return ""
    before = (text, max(0, last.start() - _CONTEXT), last.start())
    # With its operator, a root or an exponent fails to read, rather than passing for the answer.
    if operator := _OPERATOR_BEFORE.search(*before):
        return operator[0] + last[0]
    return f"-{last[0]}" if _SIGN_BEFORE.search(*before) else last[0]
