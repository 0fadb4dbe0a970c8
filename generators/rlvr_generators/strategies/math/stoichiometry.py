"""The mass that reactions make, worked out properly, with a step left out, or with a guess at what runs out."""

from collections.abc import Iterable
from fractions import Fraction
from statistics import mean
from typing import NamedTuple

from rlvr_generators.math.chemistry import Side, balanced, molar_mass
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.greedy import Choose, greedy_rules
from rlvr_generators.strategies.omission import omissions


class Vessel(NamedTuple):
    reactants: Side
    products: Side
    grams: dict[str, Fraction]
    """Of the reactants that are not in excess."""
    wanted: str
    percent: int

    def moles(self, ignored: str = "") -> dict[str, Fraction]:
        """How much of the wanted product each weighed reactant allows."""
        factors = balanced(self.reactants, self.products)
        if ignored == "the balancing":
            factors = dict.fromkeys(factors, 1)
        return {
            name: grams / molar_mass(name) * factors[self.wanted] / factors[name] for name, grams in self.grams.items()
        }

    def collected(self, moles: Fraction) -> Fraction:
        return moles * molar_mass(self.wanted) * self.percent / 100


def in_grams(masses: Iterable[Fraction]) -> str:
    return f"{float(sum(masses)):.6g} g"


def _ignoring(vessels: list[Vessel], kind: str, rng: Rng) -> str:
    if kind == "the yields":
        vessels = [vessel._replace(percent=100) for vessel in vessels]
    if kind == "one reaction":
        vessels = rng.sample(vessels, len(vessels) - 1)
    return in_grams(vessel.collected(min(vessel.moles(kind).values())) for vessel in vessels)


def _guessing(vessels: list[Vessel], choose: Choose) -> str:
    masses = []
    for vessel in vessels:
        factors = balanced(vessel.reactants, vessel.products)
        options = {
            name: (place, -float(grams), -float(grams / molar_mass(name)), factors[name])
            for place, (name, grams) in enumerate(vessel.grams.items())
        }
        masses.append(vessel.collected(vessel.moles()[choose(options)]))
    return in_grams(masses)


def _discounted(vessels: list[Vessel], rng: Rng) -> str:
    """Takes the mean of what the reactants allow, less what a usual surplus adds to it."""
    return in_grams(vessel.collected(mean(vessel.moles().values()) / Fraction("1.1")) for vessel in vessels)


def _by_usual_ratio(vessels: list[Vessel], rng: Rng) -> str:
    """A fuel needs about 2.3 times its mass of oxygen, and a salt about its own mass of the other."""
    masses = []
    for vessel in vessels:
        usual = {name: grams / (2.3 if name == "O2" else 1) for name, grams in vessel.grams.items()}
        masses.append(vessel.collected(vessel.moles()[min(usual, key=usual.__getitem__)]))
    return in_grams(masses)


def strategies(has_limits: bool, has_yields: bool) -> list[Strategy]:
    rules = omissions(_ignoring, "the balancing", "one reaction", *(["the yields"] if has_yields else []))
    if has_limits:
        rules += greedy_rules(_guessing, "place in the list", "lightness", "lack of moles", "coefficient")
        rules.append(Strategy("discount the mean of both reactants", "surface", _discounted))
        rules.append(Strategy("guess what runs out from the ratio of masses", "surface", _by_usual_ratio))
    return rules
