"""The answer is one number."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

from rlvr_verifiers.general.base import TextVerifier
from rlvr_verifiers.limits import OverLimit
from rlvr_verifiers.reading.markup import without_markup
from rlvr_verifiers.reading.numbers import read_number, read_number_and_form
from rlvr_verifiers.reading.prose import last_number
from rlvr_verifiers.verdict import Wrong

_EQUALS = re.compile(r"\\approx|≈|=")
_NAME_OR_ARITHMETIC = re.compile(r"[a-zA-Z]|(?i:answer)|(?:[-+*/^×÷(){}0-9. ]|\\(?:times|cdot|div|d?frac))*+")


@dataclass(frozen=True)
class Number(TextVerifier):
    """Accepts one number, which must equal `value` exactly, or lie within every tolerance that is set."""

    kind = "number"

    value: int | float | str
    absolute_tolerance: float | None = None
    relative_tolerance: float | None = None
    credit_closeness: bool = False
    """Give RandomCalculation's partial credit for a near miss."""
    shown: Sequence[str] = ()
    """Numbers printed in the question. They earn no partial credit, so that an echo earns none."""
    question: str = field(default="", kw_only=True)

    def __post_init__(self) -> None:
        # As text, since other programs round large JSON numbers.
        object.__setattr__(self, "value", str(self.value))

    @cached_property
    def exact(self) -> Fraction:
        return read_number(str(self.value))

    @cached_property
    def shown_values(self) -> set[Fraction]:
        return set(map(read_number, self.shown))

    @property
    def many_answers(self) -> bool:
        return self.absolute_tolerance is not None or self.relative_tolerance is not None

    def validate(self) -> None:
        try:
            _ = self.exact, self.shown_values
        except (Wrong, OverLimit) as error:
            raise ValueError(f"unreadable reference: {error}") from error
        if not all(0 <= (bound or 0) < float("inf") for bound in (self.absolute_tolerance, self.relative_tolerance)):
            raise ValueError("a tolerance must be finite and not negative")

    def find_unmarked(self, text: str) -> str:
        return last_number(text)

    def check(self, answer: str) -> bool:
        given, is_decimal = read_number_and_form(_stated_number(answer))
        error = abs(given - self.exact)
        if error == 0 or (is_decimal and self._tolerates(error)):
            return True
        raise Wrong("That is not the right number.", self._closeness(given, error))

    def _tolerates(self, error: Fraction) -> bool:
        bounds = [(self.absolute_tolerance, Fraction(1)), (self.relative_tolerance, abs(self.exact))]
        return self.many_answers and all(
            error <= Fraction(str(bound)) * scale for bound, scale in bounds if bound is not None
        )

    def _closeness(self, given: Fraction, error: Fraction) -> float:
        if not self.credit_closeness or given in self.shown_values:
            return 0.0
        relative = error / (abs(self.exact) + Fraction(1, 10**6))
        return 1 - float(min(error, Fraction(1)) + min(relative, Fraction(1))) / 2


def _stated_number(answer: str) -> str:
    """The first number of `x = 7/3 ≈ 2.33`, provided that the later ones really are close to it."""
    sides = _EQUALS.split(answer, maxsplit=3)
    if len(sides) == 1:
        return answer
    try:
        read_number(sides[0])
    except Wrong:
        if not _NAME_OR_ARITHMETIC.fullmatch(without_markup(sides.pop(0))):
            raise
    first, *others = map(read_number, sides)
    if any(abs(other - first) > abs(first) / 20 for other in others):
        raise Wrong("The answer gives two different numbers.")
    return sides[0]
