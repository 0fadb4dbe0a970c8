"""How the parts of a text are counted. Every pattern takes time linear in the text."""

import re
from itertools import pairwise

_WORD = re.compile(r"\w++")
_TOKEN = re.compile(r"\w++(?:[-'’]\w++)*+")
_SENTENCE_END = re.compile(r"""(?<![.!?])[.!?]++["'”’)\]*]*+(?:\s++|\Z)""")
_SHORT_FORM = re.compile(
    r"(?:\b(?:mr|mrs|ms|dr|prof|st|vs|jr|sr|inc)|\b[a-z]\.[a-z]|(?:\A|\n)[0-9]{1,3})\Z", re.IGNORECASE
)
_BULLET = re.compile(r"^[ \t]*+(?:\*[^*]|-)", re.MULTILINE)
_HIGHLIGHT = re.compile(r"\*\*([^\n*]++)\*\*|\*([^\n*]++)\*")
_PLACEHOLDER = re.compile(r"\[[^\[\]\n]*+\]")


def words(text: str) -> list[str]:
    return _WORD.findall(text)


def capital_words(text: str) -> int:
    return sum(map(str.isupper, _TOKEN.findall(text)))


def sentences(text: str) -> int:
    """A sentence ends at . ! or ? before a space, except after a title, initials or a list's number."""
    ends = [
        end.end()
        for end in _SENTENCE_END.finditer(text)
        if not (end[0][0] == "." and _SHORT_FORM.search(text, max(0, end.start() - 5), end.start()))
    ]
    return sum(bool(_WORD.search(text, start, end)) for start, end in pairwise([0, *ends, len(text)]))


def bullets(text: str) -> int:
    return len(_BULLET.findall(text))


def highlights(text: str) -> int:
    return sum(bool((bold or italic).strip()) for bold, italic in _HIGHLIGHT.findall(text))


def placeholders(text: str) -> int:
    return len(_PLACEHOLDER.findall(text))


def parts(text: str, divider: str) -> list[str]:
    """Empty if two dividers have nothing between them."""
    pieces = [piece.strip() for piece in text.split(divider)]
    return list(filter(None, pieces)) if all(pieces[1:-1]) else []


def sections(text: str, heading: str) -> int:
    return len(re.findall(rf"{re.escape(heading.strip())}\s?[0-9]", text))


def whole_phrase(phrase: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w){re.escape(phrase.strip())}(?!\w)")


def mentions(text: str, phrase: str) -> int:
    return len(whole_phrase(phrase).findall(text))
