"""The statics of a beam on two supports."""

from fractions import Fraction
from typing import NamedTuple


class Force(NamedTuple):
    size: int
    at: int


class Spread(NamedTuple):
    start: int
    end: int
    first: int
    last: int


class Beam(NamedTuple):
    length: int
    pin: int
    roller: int
    forces: list[Force]
    spreads: list[Spread]
    couples: list[int]
    """Clockwise is positive."""

    def totals(self) -> tuple[Fraction, Fraction]:
        """The downward force of all the loads, and their clockwise moment about the pin."""
        halves = sum((first + last) * (end - start) for start, end, first, last in self.spreads)
        sixths = sum(
            (end - start) * (3 * (first + last) * (start - self.pin) + (first + 2 * last) * (end - start))
            for start, end, first, last in self.spreads
        )
        moment = sum(size * (at - self.pin) for size, at in self.forces) + sum(self.couples)
        return sum(size for size, _ in self.forces) + Fraction(halves, 2), moment + Fraction(sixths, 6)

    def reactions(self) -> tuple[Fraction, Fraction]:
        weight, turning = self.totals()
        at_roller = turning / (self.roller - self.pin)
        return weight - at_roller, at_roller
