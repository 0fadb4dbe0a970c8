"""The answer is several numbers in order, or a number with a unit."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from rlvr_verifiers.general.number import Number
from rlvr_verifiers.reading.markup import without_markup
from rlvr_verifiers.reading.numbers import read_number
from rlvr_verifiers.reading.unmarked import last_line
from rlvr_verifiers.verdict import Wrong, quoted
from rlvr_verifiers.verifier import Verifier

_GAP = r"(?:[\s,;&|\[\]()]|\band\b|\bkN\b)*+"
_ITEM = re.compile(
    rf"{_GAP}(?:(?P<label>[A-Za-z][\w{{}} ]{{0,8}}+)(?:[=:≈]|\\approx)\s*+)?"
    r"(?P<number>(?:[-+] ?)?(?:\\[dt]?frac ?\{-?[0-9]++\} ?\{-?[0-9]++\}|\\[dt]?frac ?[0-9]{2}"
    rf"|[0-9]++(?:\.[0-9]++)?(?: ?/ ?[0-9]++)?))(?![.0-9\\]){_GAP}"
)
_NAMES_FIRST = re.compile(r"\A\([a-z, ]++\) ?=")
_UNIT_STARTS = re.compile(r"(?<=[0-9}])\s*+(?=[a-zA-Z])(?![eE][-+0-9]|x ?10)")
_UNIT_DECORATION = re.compile(r"\\cdot|[\s^{}()·*]")
_RAISED = str.maketrans("⁻¹²³", "-123")


@dataclass(frozen=True)
class Numbers(Verifier):
    """Integers, fractions or decimals. With `names`, they may be labelled and then come in any order."""

    kind = "numbers"

    values: Sequence[str]
    names: Sequence[str] = ()
    tolerance: float = 0.0

    @property
    def many_answers(self) -> bool:
        return self.tolerance > 0

    def validate(self) -> None:
        if not self.values or not all(re.fullmatch(r"-?[0-9]+(/[1-9][0-9]*)?", value) for value in self.values):
            raise ValueError("there must be values, each an integer or a fraction")
        if len(self.names) not in (0, len(self.values)) or not 0 <= self.tolerance < float("inf"):
            raise ValueError("there must be a name for each value or none, and a tolerance from 0 up")

    def check(self, answer: str) -> bool:
        text, items, at = _NAMES_FIRST.sub("", without_markup(answer)), [], 0
        while at < len(text):
            if not (item := _ITEM.match(text, at)):
                raise Wrong(f"{quoted(text[at:])} does not start with a number.")
            items.append((re.sub("[_{} ]", "", item["label"] or "").casefold(), item["number"]))
            at = item.end()
        if len(items) != len(self.values):
            raise Wrong(f"Give exactly {len(self.values)} numbers.")
        if self.names and any(label for label, _ in items):
            items = [item for name in self.names for item in items if item[0].removeprefix("r") == name.casefold()]
            if len({label[-1] for label, _ in items}) != len(self.names) or len(items) != len(self.names):
                raise Wrong(f"Give one value for each of {', '.join(self.names)}.")
        errors = (abs(read_number(text) - Fraction(value)) for (_, text), value in zip(items, self.values, strict=True))
        return max(errors) <= Fraction(str(self.tolerance))


@dataclass(frozen=True)
class Quantity(Number):
    """The unit may be left out, but no other may be given."""

    kind = "quantity"

    units: Sequence[str] = ()
    """Ways to write the unit, without spaces, carets or brackets."""

    def find_unmarked(self, text: str) -> str:
        return last_line(text)

    def check(self, answer: str) -> bool:
        number, *unit = _UNIT_STARTS.split(without_markup(answer.replace("\\,", " ")), maxsplit=1)
        if unit and _UNIT_DECORATION.sub("", unit[0]).translate(_RAISED) not in self.units:
            raise Wrong(f"{quoted(unit[0])} is not the unit that was asked for.")
        return super().check(number)
