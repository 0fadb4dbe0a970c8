"""The answer is one number."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from rlvr_verifiers.limits import OverLimit
from rlvr_verifiers.reading.numbers import last_number, read_number, read_number_and_form
from rlvr_verifiers.verdict import Wrong
from rlvr_verifiers.verifier import Verifier

_APPROXIMATELY = re.compile(r"\\approx|≈")


@dataclass(frozen=True)
class Number(Verifier):
    """Exact by default. With tolerances, a decimal passes if it is within each one that is set."""

    kind = "number"

    value: int | float | str
    absolute_tolerance: float | None = None
    relative_tolerance: float | None = None
    credit_closeness: bool = False
    """Give RandomCalculation's partial credit for a near miss."""
    echo: str | None = None
    """The number that a copy of the question would be read as. It earns no partial credit."""

    def __post_init__(self) -> None:
        # As text, since other programs round large JSON numbers.
        object.__setattr__(self, "value", str(self.value))

    @cached_property
    def exact(self) -> Fraction:
        return read_number(str(self.value))

    @property
    def many_answers(self) -> bool:
        return self.absolute_tolerance is not None or self.relative_tolerance is not None

    def validate(self) -> None:
        try:
            read_number(self.echo or "0")
            _ = self.exact
        except (Wrong, OverLimit) as error:
            raise ValueError(f"unreadable reference: {error}") from error
        if not all(0 <= (bound or 0) < float("inf") for bound in (self.absolute_tolerance, self.relative_tolerance)):
            raise ValueError("a tolerance must be finite and not negative")

    def find_unmarked(self, text: str) -> str:
        return last_number(text)

    def check(self, answer: str) -> bool:
        given, is_decimal = read_number_and_form(_without_approximation(answer))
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
        if not self.credit_closeness or (self.echo and given == read_number(self.echo)):
            return 0.0
        relative = error / (abs(self.exact) + Fraction(1, 10**6))
        return 1 - float(min(error, Fraction(1)) + min(relative, Fraction(1))) / 2


def _without_approximation(answer: str) -> str:
    """`7/3 ≈ 2.33` is judged by its first number, provided that the second really is close to it."""
    first, *rest = _APPROXIMATELY.split(answer, maxsplit=1)
    if not rest or not first.strip():
        return "".join([first, *rest])
    exact = read_number(first)
    if abs(read_number(rest[0]) - exact) > abs(exact) / 20:
        raise Wrong("The answer gives two different numbers.")
    return first
