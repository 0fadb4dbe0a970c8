"""Turn a text into tokens that do not depend on its case, spacing, Unicode form or LaTeX."""

import html
import re
import unicodedata
from collections.abc import Iterator, Sequence

Gram = tuple[str, ...]
NUMBER = "0"
OPERATORS = frozenset("+-*/^=<>")

_SYMBOLS = {
    **dict.fromkeys("×·⋅∗", "*"),  # noqa: RUF001
    **dict.fromkeys("−–—‐‑", "-"),  # noqa: RUF001
    **dict.fromkeys("÷⁄∕", "/"),  # noqa: RUF001
    **dict.fromkeys("\u200b\u200c\u200d\u2060\ufeff\xad", ""),
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
    "°": "^ circ ",
    "√": " sqrt ",
    "∞": " infty ",
    "±": " pm ",
    "⋯": "...",
    "∠": " angle ",
    "△": " triangle ",
    "∑": " sum ",
    "∏": " prod ",
    "∫": " int ",
    "→": " to ",
    "∈": " in ",
    **{chr(code): f" {unicodedata.name(chr(code)).split()[-1].lower()} " for code in range(0x3B1, 0x3CA)},
    **{fraction: " " + unicodedata.normalize("NFKC", fraction).replace("\u2044", "/") for fraction in "¼½¾⅓⅔⅛"},
}
_TRANSLATION = str.maketrans(_SYMBOLS)
_SUPERSCRIPTS = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ]+")
_SUBSCRIPTS = re.compile("[₀-₉]+")
_ACCENTS = re.compile("[\u0300-\u036f]")
_COMMANDS = {
    **dict.fromkeys("left right big bigl bigr bigg quad qquad displaystyle textstyle limits phantom".split(), ""),
    **dict.fromkeys(
        "text textbf textit textrm textnormal emph mbox mathrm mathbf mathit operatorname bold".split(), ""
    ),
    **dict.fromkeys("frac dfrac tfrac cfrac lvert rvert vert mid lbrace rbrace".split(), ""),
    **dict.fromkeys(("dots", "ldots", "cdots", "dotsb", "dotsc", "dotsm"), "..."),
    "times": "*",
    "cdot": "*",
    "ast": "*",
    "div": "/",
    "over": "/",
    "lt": "<",
    "gt": ">",
    "ne": "!=",
    "neq": "!=",
    "le": "<=",
    "leq": "<=",
    "leqslant": "<=",
    "ge": ">=",
    "geq": ">=",
    "geqslant": ">=",
    "dbinom": "binom",
    "tbinom": "binom",
    "pmod": "mod",
    "bmod": "mod",
    "rightarrow": "to",
}
_BARE_FRACTION = re.compile(r"\\[dt]?frac\s*(?:([0-9a-z])\s*(?:([0-9a-z])|(?=[{\\]))|(\{[^{}]{0,99}\})\s*(?=[0-9a-z]))")
_LATEX = re.compile(r"\\\\?(?:begin|end)\s*\{[a-z*]{0,20}\}|\\\\?([a-z]+)|\\.|(\}\s*\{)")
_TAGS = "p|b|i|u|em|strong|br|div|span|li|ul|ol|sub|sup|math|tex|latex|code|pre|td|tr|h[1-6]|question|problem"
_MARKUP = re.compile(
    rf"</?(?:{_TAGS})(?: [a-z-]{{1,20}}=[^<>]{{1,200}})? ?/?>"
    r"|\[/?(?:math|tex|latex)\]|<\|\w{1,40}\|>|\*\*|^[ \t]*>+ ",
    re.MULTILINE,
)
_POWER = re.compile(r"(?<=[\w)}])\*\*(?=[\w({\\-])|(?<=[\w)}]) \*\* (?=[\w({\\-])|<sup>")
_THOUSANDS = re.compile(r"(?<=\d)(?:\{,\}|,\\!|,|\\,)(?=\d{3}(?!\d))")
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\u0e00-\u0e7f"
# The last line keeps what grids are drawn with, and leaves out the same characters as punctuation.
_TOKEN = re.compile(
    rf"[a-z]+(?![^\W\d_{_UNSPACED}])|\d+(?:\.\d+)?|[{_UNSPACED}]|[^\W\d_{_UNSPACED}]+|[+*/^=<>\u2500-\u27bf\U0001f300-\U0001faff]"
    r"|(?<=\d)!(?!=)|(?<![a-z]{2})-|-(?![a-z]{2})|(?<![\w)\]}$|!%\"'’”])[#._@](?=\s*[#._@]|\s+\d)"
)
_NUMBER_WORDS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand""".split()
_MASKS = dict.fromkeys(_NUMBER_WORDS, NUMBER) | dict.fromkeys("she him his her hers himself herself".split(), "he")


def tokens_of(text: str) -> list[str]:
    """Words, numbers, operators and the cells of a grid."""
    if "&" in text:
        text = html.unescape(text)
    if not text.isascii():
        text = _SUBSCRIPTS.sub(r" \g<0> ", _SUPERSCRIPTS.sub(r"^\g<0>", text)).translate(_TRANSLATION)
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).casefold().translate(_TRANSLATION)
    text = _THOUSANDS.sub("", text.lower())
    if ">" in text or "**" in text or "[/" in text:
        text = _MARKUP.sub(" ", _POWER.sub("^", text))
    if "\\" in text:
        text = _LATEX.sub(_plain, _BARE_FRACTION.sub(_braced, text))
    return _TOKEN.findall(text)


def skeleton_of(tokens: Sequence[str]) -> list[str]:
    """With every number alike, and he like she."""
    return [NUMBER if token[0].isdigit() else _MASKS.get(token, token) for token in tokens]


def grams(tokens: Sequence[str], size: int) -> Iterator[Gram]:
    return zip(*(tokens[start:] for start in range(size)), strict=False)


def common_length(first: Sequence[str], second: Sequence[str]) -> int:
    """Of the longest common subsequence, with one bit for each token of `first`."""
    places: dict[str, int] = {}
    for index, token in enumerate(first):
        places[token] = places.get(token, 0) | 1 << index
    everything = unmatched = (1 << len(first)) - 1
    for token in second:
        hits = unmatched & places.get(token, 0)
        unmatched = ((unmatched + hits) | (unmatched - hits)) & everything
    return len(first) - unmatched.bit_count()


def _braced(found: re.Match[str]) -> str:
    return f" {found[3]}/" if found[3] else f" {found[1]}/{found[2] or ''} "


def _plain(found: re.Match[str]) -> str:
    if found[2]:
        return "/"  # Between the two halves of a fraction.
    return f" {_COMMANDS.get(found[1], found[1])} " if found[1] else " "
