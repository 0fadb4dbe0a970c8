"""The mass that reactions make, worked out with a step left out, or with a guess at what runs out."""

from collections.abc import Iterable
from fractions import Fraction
from functools import partial
from math import log
from statistics import mean

from rlvr_generators.math.chemistry import Vessel, atoms_in, balanced, molar_mass
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.greedy import Choose, greedy_rules
from rlvr_generators.strategies.omission import omissions

_OXYGEN_NEEDED = (3.3, 2.65, 2.2, 1.85)
"""Grams for each gram of a fuel, by the atoms of oxygen in it."""
_ACID_NEEDED = {"HCl": 0.9, "HBr": 2, "HNO3": 1.5, "H2SO4": 1.2, "H2CO3": 0.75, "H3PO4": 0.8}
"""Grams for each gram of a base."""
_SIMPLE_RATIOS = (1 / 3, 1 / 2, 2 / 3, 3 / 2, 2, 3)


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


def _discounted(share: str, vessels: list[Vessel], rng: Rng) -> str:
    """Takes the mean of what the reactants allow, less what a usual surplus adds to it."""
    return in_grams(vessel.collected(mean(vessel.moles().values()) / Fraction(share)) for vessel in vessels)


def _by_usual_ratio(vessels: list[Vessel], rng: Rng) -> str:
    """A fuel needs about 2.3 times its mass of oxygen, and a salt about its own mass of the other."""
    masses = []
    for vessel in vessels:
        usual = {name: grams / (2.3 if name == "O2" else 1) for name, grams in vessel.grams.items()}
        masses.append(vessel.collected(vessel.moles()[min(usual, key=usual.__getitem__)]))
    return in_grams(masses)


def _by_learned_ratios(vessels: list[Vessel], rng: Rng) -> str:
    """With a usual ratio for each acid and for each sort of fuel."""
    masses = []
    for vessel in vessels:
        first, second = vessel.reactants
        atoms, ratio = atoms_in(first), _ACID_NEEDED.get(second, 1)
        if second == "O2":
            ratio = _OXYGEN_NEEDED[atoms["O"]] * (1 - 0.075 * atoms["N"]) * (1 if atoms["C"] > 4 else 0.75)
        is_short = second in vessel.grams and vessel.grams[second] < ratio * vessel.grams[first]
        masses.append(vessel.collected(vessel.moles()[second if is_short else first]))
    return in_grams(masses)


def _by_simple_ratio(vessels: list[Vessel], rng: Rng) -> str:
    """Takes the reactants to combine in the simple ratio that is nearest to that of their moles."""
    masses = []
    for vessel in vessels:
        names = list(vessel.grams)
        first, second = (vessel.grams[name] / molar_mass(name) for name in (names[0], names[-1]))
        _, needed = min((abs(log(ratio * first / second)), ratio * first) for ratio in _SIMPLE_RATIOS)
        masses.append(vessel.collected(vessel.moles()[names[-1] if second < needed else names[0]]))
    return in_grams(masses)


def strategies(has_limits: bool, has_yields: bool) -> list[Strategy]:
    rules = omissions(_ignoring, "the balancing", "one reaction", *(["the yields"] if has_yields else []))
    if has_limits:
        rules += greedy_rules(_guessing, "place in the list", "lightness", "lack of moles", "coefficient")
        rules.append(Strategy("discount the mean of both reactants", "surface", partial(_discounted, "1.1")))
        rules.append(Strategy("discount that mean by less", "surface", partial(_discounted, "1.04")))
        rules.append(Strategy("guess what runs out from the ratio of masses", "surface", _by_usual_ratio))
        rules.append(Strategy("guess it from a ratio for each acid and fuel", "surface", _by_learned_ratios))
        rules.append(Strategy("guess it by rounding the ratio of moles", "surface", _by_simple_ratio))
    return rules
