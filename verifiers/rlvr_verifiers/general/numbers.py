"""The answer is several numbers in order, or one with a label or a unit."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from rlvr_verifiers.general.base import TextVerifier
from rlvr_verifiers.general.number import Number
from rlvr_verifiers.reading.doubts import DOUBT_WORD
from rlvr_verifiers.reading.number_lists import read_numbers
from rlvr_verifiers.reading.numbers import UNSIGNED, number_text, read_number
from rlvr_verifiers.reading.unmarked import last_line
from rlvr_verifiers.verdict import Wrong, quoted

_NUMBER_BEFORE_UNIT = re.compile(rf"(?<![0-9.]){UNSIGNED}(?= *+[a-zA-Z])")
_UNIT_DECORATION = re.compile(r"\\cdot|[\s^{}()·⋅*]")
_LABEL = re.compile(r"[a-zA-Z]|[^\x00-\x7f]")
_DENIES = re.compile(rf"{DOUBT_WORD.pattern}|[!<>]\Z", re.IGNORECASE)
_FAULT_WORDS = frozenset({"step", "bracket"})
_UNIT_FRACTION = re.compile(r"\\d?frac\{( *+[a-zA-Z](?:[^{}]|\{[^{}]*+\}){0,40}+)\}\{((?:[^{}]|\{[^{}]*+\}){1,40}+)\}")


@dataclass(frozen=True)
class Numbers(TextVerifier):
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
        # R_A and A_y both name the reaction at A.
        items = [
            (re.sub(r"[_{} ]|\AR|(?<=[AB_{])y", "", label).casefold(), value)
            for label, value in read_numbers(answer, len(self.values))
        ]
        if self.names and any(label for label, _ in items):
            items = [item for name in self.names for item in items if item[0] == name.casefold()]
            if len({label[-1] for label, _ in items}) != len(self.names) or len(items) != len(self.names):
                raise Wrong(f"Give one value for each of {', '.join(self.names)}.")
        errors = (abs(given - Fraction(value)) for (_, given), value in zip(items, self.values, strict=True))
        return max(errors) <= Fraction(str(self.tolerance))


@dataclass(frozen=True)
class Labelled(Number):
    """As in "a(9) = 27", or with `words` around it, as in "step 6" and "40 books"."""

    kind = "labelled_number"

    words: Sequence[str] = ()

    @property
    def names_a_fault(self) -> bool:
        return not _FAULT_WORDS.isdisjoint(self.words)

    def check(self, answer: str) -> bool:
        text = number_text(answer)
        label, _, rest = text.partition("=")
        is_labelled = rest and _LABEL.search(label.replace("frac", "")) and not _DENIES.search(label)
        pieces = (rest if is_labelled else text).split()
        if self.words:
            pieces = [
                re.sub(r"(?<=[0-9])(st|nd|rd|th)\Z", "", each) for each in pieces if each.casefold() not in self.words
            ]
        return super().check(" ".join(pieces))


@dataclass(frozen=True)
class Quantity(Number):
    """The unit may be left out, but no other may be given."""

    kind = "quantity"

    units: Sequence[str] = ()
    """Ways to write the unit, without spaces, carets or brackets."""

    def find_unmarked(self, text: str) -> str:
        return last_line(text)

    def check(self, answer: str) -> bool:
        text = _UNIT_FRACTION.sub(r"\1/\2", number_text(answer))
        amount = _NUMBER_BEFORE_UNIT.search(text)
        number, unit = (text[: amount.end()], text[amount.end() :].strip()) if amount else (text, "")
        if unit and _UNIT_DECORATION.sub("", re.sub(r" of +[\w{}()]++\Z", "", unit)) not in self.units:
            raise Wrong(f"{quoted(unit)} is not the unit that was asked for.")
        with suppress(Wrong):  # Unlike in Number, a fraction may be inexact too.
            if self._tolerates(abs(read_number(number) - self.exact)):
                return True
        return super().check(number)
