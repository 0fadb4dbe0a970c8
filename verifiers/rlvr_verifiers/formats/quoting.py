"""Tell a mark from the same characters in a string, in code or in a remark about the mark."""

import re
from collections.abc import Iterator

Span = tuple[int, int]
_REACH = 500
_FENCE = re.compile(r"(?:```++|~~~++)(?P<tag>[^\s`~]*+)")
_NOUN = re.compile(r" (?:tags?|tokens?|blocks?|marks?|markers?)\b")
_PARTNER_AFTER = re.compile(r"(?: and | ?\.\.\. ?| )[<\[◁]/[\w:]{1,20}[>\]▷] (?:tags|tokens|marks|markers)\b")


def is_quoted(text: str, start: int, end: int, touching: bool = True) -> bool:
    """Whether the mark stands within quotes on its line. With `touching`, one of them must be right beside it."""
    before, after = text[start - 1 : start], text[end : end + 1]
    if not start or before == "\n":
        return False
    if before in " (" and (_NOUN.match(text, end) or _PARTNER_AFTER.match(text, end)):
        return True
    # An apostrophe is far more common than a string in single quotes.
    quotes = [quote for quote in '"`' if not touching or quote in (before, after)]
    if (before == after == "'") or (not touching and "'" in (before, after)):
        quotes.append("'")
    if not quotes:
        return False
    _, line_break, left = text[max(0, start - _REACH) : start].rpartition("\n")
    if not line_break and start > _REACH:
        return before == after and before in quotes and text[start - 2] in " ("
    right = text[end : end + _REACH].partition("\n")[0]
    left, right = left.replace("```", ""), right.partition("```")[0]
    return any((left.count(quote) % 2 and quote in right) or _is_enclosed(left, right, quote) for quote in quotes)


def _is_enclosed(left: str, right: str, quote: str) -> bool:
    return left.endswith((f" {quote}", f"({quote}")) and right.startswith(quote)


def fenced_spans(text: str, position: int) -> Iterator[Span]:
    """The closed blocks of code. A fence that names a language closes none."""
    opening = None
    for fence in _FENCE.finditer(text, position) if "`" in text or "~" in text else ():
        if opening is not None and not fence["tag"][:1].isalnum():
            yield opening, fence.end()
            opening = None
        else:
            opening = fence.start()
