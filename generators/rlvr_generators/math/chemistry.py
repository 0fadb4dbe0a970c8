"""Chemical formulas, their masses, and reactions between them."""

import re
from collections import Counter
from fractions import Fraction
from functools import cache
from math import lcm
from typing import NamedTuple

from rlvr_generators.math.matrices import reduced
from rlvr_generators.rng import Rng

Side = tuple[str, ...]
"""The formulas on one side of a reaction."""

KINDS = ("exchange", "neutralisation", "combustion", "combustion with nitrogen")
MASSES = {"H": "1.008", "C": "12.011", "N": "14.007", "O": "15.999", "Na": "22.990", "Mg": "24.305", "Al": "26.982"}
MASSES |= {"P": "30.974", "S": "32.06", "Cl": "35.45", "K": "39.098", "Ca": "40.078", "Fe": "55.845", "Zn": "65.38"}
MASSES |= {"Br": "79.904", "Ba": "137.33"}
_METALS = {"Na": 1, "K": 1, "Mg": 2, "Ca": 2, "Zn": 2, "Ba": 2, "Al": 3, "Fe": 3}
_ANIONS = {"Cl": 1, "Br": 1, "NO3": 1, "SO4": 2, "CO3": 2, "PO4": 3}
_PART = re.compile(r"([A-Z][a-z]?)([0-9]*)|\((\w+)\)([0-9]+)")


def random_reaction(rng: Rng, kind: str) -> tuple[Side, Side]:
    """The reactants and the products, for one of the `KINDS`."""
    (metal, other), (anion, second) = rng.sample(list(_METALS), 2), rng.sample(list(_ANIONS), 2)
    if kind == "exchange":
        return (_salt(metal, anion), _salt(other, second)), (_salt(metal, second), _salt(other, anion))
    if kind == "neutralisation":
        return (_salt(metal, "OH"), _salt("H", anion)), (_salt(metal, anion), "H2O")
    carbon, nitrogen = rng.between(1, 14), rng.below(3) * (kind == "combustion with nitrogen")
    counts = {"C": carbon, "H": 2 * rng.between(carbon // 2 + 1, carbon + 1) + nitrogen, "N": nitrogen}
    counts["O"] = rng.below(min(4, carbon + 1))
    fuel = "".join(f"{element}{count if count > 1 else ''}" for element, count in counts.items() if count)
    return (fuel, "O2"), ("CO2", "H2O", "N2") if nitrogen else ("CO2", "H2O")


def _salt(cation: str, anion: str) -> str:
    def repeated(ion: str, count: int) -> str:
        return ion if count == 1 else f"{ion}{count}" if ion in MASSES else f"({ion}){count}"

    plus, minus = _METALS.get(cation, 1), _ANIONS.get(anion, 1)
    return repeated(cation, lcm(plus, minus) // plus) + repeated(anion, lcm(plus, minus) // minus)


@cache
def atoms_in(formula: str) -> Counter[str]:
    atoms = Counter[str]()
    for element, count, group, times in _PART.findall(formula):
        for name, inside in ({element: 1} if element else atoms_in(group)).items():
            atoms[name] += inside * int(count or times or 1)
    return atoms


@cache
def molar_mass(formula: str) -> Fraction:
    return sum((Fraction(MASSES[element]) * count for element, count in atoms_in(formula).items()), Fraction(0))


@cache
def balanced(left: Side, right: Side) -> dict[str, int]:
    """Every family of reactions here balances in exactly one way."""
    elements = sorted({element for name in left for element in atoms_in(name)})
    rows, _ = reduced([[atoms_in(name)[e] * (1 if name in left else -1) for name in left + right] for e in elements])
    shares = [*(-row[-1] for row in rows), Fraction(1)]
    scale = lcm(*(share.denominator for share in shares))
    return {name: int(share * scale) for name, share in zip(left + right, shares, strict=True)}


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
