"""Turn words that are set in LaTeX, Markdown or typographic Unicode into plain ones."""

import html
import re
import unicodedata

from rlvr_verifiers.reading.markup import without_markup
from rlvr_verifiers.reading.numbers import ascii_numbers, join_comma_groups, join_spaced_groups

_ACCENT = re.compile(
    r"""\{\\['"`^~=.](?:\\(?=[ij]))?([a-zA-Z])\}|\\['"`^~=.](?:\{\\?([a-zA-Z])\}|\\?([a-zA-Z]))"""
    r"|\{\\[cvuHkrd][ {]([a-zA-Z])\}?\}|\\[cvuHkrd]\{([a-zA-Z])\}"
    r"|\{\\(ss|[oOlL]|ae|oe|AE|OE)\}|\\(ss|[oOlL]|ae|oe)\b(?:\{\})?"
)
_FONT = re.compile(r"\\(?:emph|underline|textsc|textsf|textnormal|operatorname|hbox)(?= ?\{)")
_RAISED_ENDING = re.compile(r"(?<=[0-9])\$?(?:\^|\\textsuperscript)\{?(?:\\(?:text|mathrm)\{)?(st|nd|rd|th)\}{0,2}\$?")
_LOWERED = re.compile(r"\$?_(?:\{([0-9]++)\}|([0-9]++))\$?")
_SIMPLE_FRACTION = re.compile(r"(?:(?<=[0-9])( ?))?\\[dt]?frac(?:\{([0-9]++)\}\{([0-9]++)\}|([0-9])([0-9]))")
_DEGREE = re.compile(r"\^ ?(?:\\circ|\{ ?\\circ ?\})|\\(?:text)?degree\b")
_ESCAPED = re.compile(r"\\([&%#_$])")
_LINK = re.compile(r"\[([^\[\]]{1,200})\]\(https?://[^\s()]*+\)")
_ENTITY = re.compile(r"&#?\w{2,8};")
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3}|_{1,2})(?=[^\s*_])([^*\n]{1,300}?)(?<=\S)\1(?![\w*])")
_COMMAND = re.compile(r"\\([a-zA-Z]++)")
_SYMBOLS = {"times": "×", "pm": "±", "sharp": "#", "flat": "♭", "pounds": "£", "euro": "€", "textendash": "-"}
_SYMBOLS |= {"sim": "~", "lambda": "λ", "Lambda": "Λ", "ldots": "...", "dots": "...", "infty": "∞", "neg": "¬"}
# These letters have a stroke or are ligatures, so Unicode does not take them apart.
_CHARACTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "\u0131": "i", "æ": "ae", "œ": "oe", "þ": "th", "♯": "#"}
    | dict.fromkeys("\u2018\u2019\u02bc\u02bb\u02bf\u02be", "'")
    | dict.fromkeys("\u2012\u2014\u2015", "-")
    | dict.fromkeys("\u00ad\u200c\u200d\ufeff\ufe0f", "")
)
_LATIN_OR_GREEK_ACCENT = re.compile("(?<=[a-z\u03b1-\u03c9])[\u0300-\u036f]+")
"""In other scripts, a mark may make another letter."""


def plain_text(written: str) -> str:
    """In lower case, on one line, and without markup, accents or the separators of digit groups."""
    text = ascii_numbers(re.sub("[™®©]", "", written))
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    if "\\" in text or "^" in text:
        text = _ACCENT.sub(_matched_groups, _FONT.sub(r"\\text", text))
        text = _ESCAPED.sub(r"\1", _DEGREE.sub("°", _RAISED_ENDING.sub(r"\1", text)))
        text = _SIMPLE_FRACTION.sub(_with_slash, text)
    text = _LOWERED.sub(r"\1\2", _LINK.sub(r"\1", join_comma_groups(join_spaced_groups(text))))
    text = _COMMAND.sub(_symbol, _EMPHASIS.sub(r" \2 ", without_markup(_EMPHASIS.sub(r" \2 ", text))))
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text).casefold().translate(_CHARACTERS)
        text = unicodedata.normalize("NFC", _LATIN_OR_GREEK_ACCENT.sub("", text))
    return " ".join(text.lower().split())


def _matched_groups(found: re.Match[str]) -> str:
    return "".join(filter(None, found.groups()))


def _with_slash(fraction: re.Match[str]) -> str:
    after_whole = fraction[1] is not None
    return f"{' ' if after_whole else ''}{fraction[2] or fraction[4]}/{fraction[3] or fraction[5]}"


def _symbol(command: re.Match[str]) -> str:
    name = command[1]
    try:
        return _SYMBOLS.get(name) or unicodedata.lookup(f"GREEK SMALL LETTER {name[:20]}")
    except KeyError:
        return command[0]
