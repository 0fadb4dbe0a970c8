"""Read an answer as a run of words, or as pairs of them."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress

from rlvr_verifiers.limits import OverLimit
from rlvr_verifiers.reading.markup import without_markup
from rlvr_verifiers.reading.numbers import DECIMAL, EXPONENT, read_integer
from rlvr_verifiers.verdict import Wrong, quoted

_BULLET = re.compile(r"^[ \t]*+(?:[-*•]|[0-9]{1,4}[.)])[ \t]++(?=\S)", re.MULTILINE)
_SEPARATOR = re.compile(
    r"""[\s,;:=|&*\[\](){}"“”→]++"""
    # One look ahead spares most characters all the other tests.
    r"""|(?=['‘’\\.-])(?:(?<!\w)['‘]|['’](?!\w)|(?<!-)-{1,2}>|(?<!\S)-++(?!\S| [0-9])"""
    r"""|\\(?:[{}]|(?:to|mapsto|rightarrow)\b)|(?<=[^\W])\.(?!\S))"""
)
_NUMBER = re.compile(rf"[+-]?{DECIMAL}(?:{EXPONENT})?")
_LONGEST_NUMBER = 100
LINKING_WORDS = frozenset({"is", "and"})


def read_words(answer: str) -> list[str]:
    """Split an answer into its words and numbers, in lower case and without markup, brackets or punctuation."""
    text = without_markup(answer)
    unlisted, bullets = _BULLET.subn("", text)
    return split_words(unlisted if bullets > 1 else text)  # A lone dash may be a minus sign.


def split_words(text: str) -> list[str]:
    words = [word for word in _SEPARATOR.split(text.casefold()) if word]
    return list(map(_as_whole_number, words)) if "." in text or "+" in text else words


def _as_whole_number(word: str) -> str:
    """+3 and 3.0 are 3. A word without a point or a plus, such as 011 or 1e3, may be a code."""
    if ("." in word or "+" in word) and len(word) < _LONGEST_NUMBER and _NUMBER.fullmatch(word):
        with suppress(Wrong, OverLimit):
            return str(read_integer(word))
    return word


def reference_words(value: str | int) -> list[str]:
    """A reference in the form that `read_words` gives, provided that reading loses none of it."""
    text = str(value)
    if text.isalnum():
        return [text.casefold()]
    if "".join(_SEPARATOR.findall(text)).strip() or without_markup(text) != text.strip():
        raise ValueError(f"{value!r} holds punctuation that reading an answer would drop; use Text")
    return split_words(text)


def single_word(value: str | int) -> str:
    if len(words := reference_words(value)) != 1:
        raise ValueError(f"{value!r} is not a single word or number")
    return words[0]


def pair_up(words: Sequence[str], keys: Collection[str], noun: str) -> dict[str, str]:
    """Read key, value, key, value... with every key present exactly once."""
    pairs: dict[str, str] = {}
    for key, value in zip(words[::2], words[1::2], strict=False):
        if key not in keys:
            raise Wrong(f"{quoted(key)} is not a {noun} of this problem.")
        if key in pairs:
            raise Wrong(f"The {noun} {quoted(key)} is given twice.")
        pairs[key] = value
    if len(words) != 2 * len(keys):
        raise Wrong(f"Give exactly one value for each {noun}: there are {len(keys)}.")
    return pairs


def read_numbered_values(answer: str, count: int, noun: str, labels: Collection[str]) -> list[str]:
    """The values of things numbered from 1, given in order or as number-value pairs."""
    words = [word for word in read_words(answer) if word not in labels and word not in LINKING_WORDS]
    if len(words) == 1 and len(words[0]) == count:
        return list(words[0])
    if len(words) == 2 * count or {"=", ":"} & set(without_markup(answer)):
        keys = dict.fromkeys(str(number) for number in range(1, count + 1))
        pairs = pair_up(words, keys, noun)
        return [pairs[key] for key in keys]
    if len(words) != count:
        raise Wrong(f"Give exactly one value for each {noun}: there are {count}.")
    return words
