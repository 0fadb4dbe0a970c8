"""The statics of a beam, done properly or with one kind of fact left out."""

from fractions import Fraction
from typing import NamedTuple

from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.omission import omissions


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


def _answer(beam: Beam) -> str:
    return "A = {}, B = {}".format(*beam.reactions())


def _cut(spread: Spread, beam: Beam) -> Spread:
    start, end = (min(max(x, beam.pin), beam.roller) for x in (spread.start, spread.end))
    return spread._replace(start=start, end=end)


def _ignoring(beam: Beam, kind: str, rng: Rng) -> str:
    forces, spreads, couples = beam.forces, beam.spreads, beam.couples
    between = [force for force in forces if beam.pin < force.at < beam.roller]
    simpler = {
        "where the pin stands": beam._replace(pin=0),
        "where the roller stands": beam._replace(roller=beam.length),
        "the forces on the overhangs": beam._replace(forces=between),
        "the forces between the supports": beam._replace(forces=[force for force in forces if force not in between]),
        "which side of the pin a force is on": beam._replace(
            forces=[Force(size, beam.pin + abs(at - beam.pin)) for size, at in forces]
        ),
        "one force": beam._replace(forces=rng.sample(forces, len(forces) - 1)),
        "the spread loads": beam._replace(spreads=[]),
        "the spread loads beyond the supports": beam._replace(spreads=[_cut(spread, beam) for spread in spreads]),
        "how a load varies": beam._replace(spreads=[spread._replace(last=spread.first) for spread in spreads]),
        "the couples": beam._replace(couples=[]),
        "which way a couple turns": beam._replace(couples=[abs(size) for size in couples]),
    }
    return _answer(simpler[kind])


def _share_equally(beam: Beam, rng: Rng) -> str:
    half = beam.totals()[0] / 2
    return f"A = {half}, B = {half}"


def strategies(overhang: bool, spread_loads: int, couples: int) -> list[Strategy]:
    kinds = ["one force"]
    if overhang:
        kinds += ["where the pin stands", "where the roller stands"]
        kinds += [
            "the forces on the overhangs",
            "the forces between the supports",
            "which side of the pin a force is on",
        ]
    if spread_loads:
        kinds.append("the spread loads")
    if spread_loads and overhang:
        kinds.append("the spread loads beyond the supports")
    if spread_loads > 1:
        kinds.append("how a load varies")
    if couples:
        kinds += ["the couples", "which way a couple turns"]
    return [*omissions(_ignoring, *kinds), Strategy("half of the weight on each support", "surface", _share_equally)]
