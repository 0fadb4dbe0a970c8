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
_LISTED_NUMBER = rf"[$*]*+-?(?:{COMMA_GROUPS}|{UNSIGNED})[$*]*+"
_LISTED = re.compile(
    rf"(?:(?:{_LISTED_NUMBER}(?:[,;]? (?:and|or) |[,;] *+| ++))++|(?m:^)(?:{_LISTED_NUMBER}\n){{2,}}+)[$*-]*+\Z"
)
_OPENS_LIST = re.compile(r"(?:\A|[\n:{\[(]|\b(?:is|are|be|between|among|either)(?: one of| any of)?)[ *$]*\Z")
_ENDS_SENTENCE = re.compile(r"[ $*)\]}\\]*+(?:[.\n]|\Z)")
_CONTEXT, _LONGEST_LIST = 40, 120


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
    if guesses := _list_ending_with(text, last):
        return guesses
    return f"-{last[0]}" if _SIGN_BEFORE.search(*before) else last[0]


def _list_ending_with(text: str, last: re.Match[str]) -> str:
    """Of "it could be 6, 7, 8", all three, so that a list of guesses does not pass for its last."""
    offset = max(0, last.start() - _LONGEST_LIST)
    listed = _ENDS_SENTENCE.match(text, last.end()) and _LISTED.search(text, offset, last.start())
    if not listed or set(listed[0].replace(",", " ").split()) == {last[0]}:
        return ""
    fills_the_stretch = listed.start() < offset + _CONTEXT and offset > 0
    opened = fills_the_stretch or _OPENS_LIST.search(text, max(0, listed.start() - _CONTEXT), listed.start())
    return text[listed.start() : last.end()] if opened else ""
