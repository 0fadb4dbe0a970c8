"""Read several numbers, where a comma or a space may separate two of them or lie within one."""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from rlvr_verifiers.reading.doubts import DOUBT_WORD
from rlvr_verifiers.reading.markup import without_markup
from rlvr_verifiers.reading.numbers import NUMBER, ascii_numbers, join_comma_groups, join_spaced_groups, read_number
from rlvr_verifiers.verdict import Wrong, quoted

_GAP = r"(?:[\s,;&|\[\]()]|\band\b|kN\b|\\[{}]|\^\{?(?:T|\\top)\}?)*+"
_ITEM = re.compile(
    rf"{_GAP}(?:(?P<label>\\?[A-Za-z][\w{{}} ]{{0,12}}+)(?:[=:≈]|\\approx)\s*+)?"
    rf"(?P<number>{NUMBER})(?![-+.0-9]|\\[dtc]?frac){_GAP}(?:(?:[=≈]|\\approx) *+(?P<restated>{NUMBER}){_GAP})?"
)
_NAMES_FIRST = re.compile(r"\A\([a-z, ]++\) ?=")
_SPACE_BETWEEN_DIGITS = re.compile(r"(?<=[0-9])(?:\\?[ ])++(?=[0-9])")
_SPACE_BEFORE_GROUP = re.compile(rf"{_SPACE_BETWEEN_DIGITS.pattern}(?![0-9]++/)")
_SPACES = re.compile("  +")
_ROUNDING = Fraction(1, 20)


class Item(NamedTuple):
    label: str
    value: Fraction


def groupings(answer: str) -> Iterator[str]:
    """Each way to read commas and spaces between digits, from the fewest numbers to the most, without markup."""
    text = ascii_numbers(answer)
    joined = join_spaced_groups(text)
    # Where commas separate the numbers, 1 1/2 is one of them.
    spaced_apart = (_SPACE_BEFORE_GROUP if "," in text else _SPACE_BETWEEN_DIGITS).sub("; ", text)
    for each in dict.fromkeys([join_comma_groups(joined), joined, join_spaced_groups(spaced_apart)]):
        yield _SPACES.sub(" ", without_markup(each))


def read_numbers(answer: str, count: int) -> list[Item]:
    """Exactly `count` numbers, in the order given. Raises `Wrong`."""
    for text in groupings(answer):
        matches = _item_matches(_NAMES_FIRST.sub("", text))
        if len(matches) == count:
            return list(map(_item, matches))
    raise Wrong(f"Give exactly {count} numbers.")


def _item_matches(text: str) -> list[re.Match[str]]:
    matches, at = [], 0
    while at < len(text):
        if not (found := _ITEM.match(text, at)) or DOUBT_WORD.search(found["label"] or ""):
            raise Wrong(f"{quoted(text[at:])} does not start with a number.")
        matches.append(found)
        at = found.end()
    return matches


def _item(found: re.Match[str]) -> Item:
    value = read_number(found["number"])
    if found["restated"] and abs(read_number(found["restated"]) - value) > _ROUNDING:
        raise Wrong("The answer gives two different numbers for one value.")
    return Item(found["label"] or "", value)
