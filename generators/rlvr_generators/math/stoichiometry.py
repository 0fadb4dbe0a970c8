"""Stoichiometry."""

import re
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from math import lcm

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.math.matrices import reduced
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import joined, listed, numbered
from rlvr_verifiers.general.numbers import Quantity

_MASSES = {"H": "1.008", "C": "12.011", "N": "14.007", "O": "15.999", "Na": "22.990", "Mg": "24.305", "Al": "26.982"}
_MASSES |= {"P": "30.974", "S": "32.06", "Cl": "35.45", "K": "39.098", "Ca": "40.078", "Fe": "55.845", "Zn": "65.38"}
_MASSES |= {"Br": "79.904", "Ba": "137.33"}
_METALS = {"Na": 1, "K": 1, "Mg": 2, "Ca": 2, "Zn": 2, "Ba": 2, "Al": 3, "Fe": 3}
_ANIONS = {"Cl": 1, "Br": 1, "NO3": 1, "SO4": 2, "CO3": 2, "PO4": 3}
_PART = re.compile(r"([A-Z][a-z]?)([0-9]*)|\((\w+)\)([0-9]+)")


@dataclass(frozen=True)
class Stoichiometry(Task):
    """Balance reactions and work out the mass that they make, with limiting reagents and yields."""

    example = "... g"
    measure_name = "steps of calculation"
    levels = LevelTable(
        reactions=(1, 1, 1, 1, 2, 2, 3, 4, 5, 7),
        limited=(0, 0, 1, 1, 2, 2, 3, 4, 5, 7),
        lossy=(0, 1, 0, 1, 0, 1, 2, 2, 3, 5),
    )

    reactions: int = knob("separate reactions", low=1, high=20)
    limited: int = knob("reactions with a given mass of both reactants", low=0, high=20)
    lossy: int = knob("reactions with a yield under 100%", low=0, high=20)

    def generate(self, rng: Rng) -> Draft:
        lines, steps, total, elements = [], [], Fraction(0), set[str]()
        for index in range(self.reactions):
            for _ in self.attempts():
                left, right = _reaction(rng)
                factors, wanted, weighed = _balanced(left, right), rng.choice(right), left[: 1 + (index < self.limited)]
                if all(factors[name] != factors[wanted] for name in weighed):  # Or balancing could be skipped.
                    break
            grams = _weighed_out(rng, {name: factors[name] * _molar_mass(name) for name in weighed})
            percent = rng.between(40, 98) if self.reactions - index <= self.lossy else 100
            moles = min(mass / _molar_mass(name) / factors[name] for name, mass in grams.items()) * factors[wanted]
            total += moles * _molar_mass(wanted) * percent / 100
            amounts = [f"{float(grams[name]):.1f} g of {name}" if name in grams else f"excess {name}" for name in left]
            loss = f", with a yield of {percent}%" * (percent < 100)
            lines.append(
                f"{' + '.join(left)} -> {' + '.join(right)}. Mix {joined(amounts)}, and collect the {wanted}{loss}."
            )
            sides = (" + ".join(f"{factors[name]} {name}" for name in side) for side in (left, right))
            steps += [f"Balanced: {' -> '.join(sides)}", f"At most {float(moles):.5g} mol of {wanted} can form."]
            elements.update(*map(_atoms, left))
        return Draft(
            question=(
                "Each reaction below must first be balanced. It has a vessel of its own, and goes on until a "
                "reactant runs "
                f"out.\n\n{numbered(lines)}\n\nAtomic masses: "
                f"{listed(f'{e} {_MASSES[e]}' for e in sorted(elements))}.\n\n"
                "What mass is collected in all? Give it in g, to within 0.2%."
            ),
            identity=sorted(lines),
            answer=f"{float(total):.6g} g",
            verifier=Quantity(str(total), relative_tolerance=0.002, units=["g", "gram", "grams"]),
            measure=4 * self.reactions + 2 * min(self.limited, self.reactions) + min(self.lossy, self.reactions),
            worked_steps=steps,
        )


def _weighed_out(rng: Rng, needed: dict[str, Fraction]) -> dict[str, Fraction]:
    """Grams near the proportions needed, so that neither its place nor its mass shows which reactant runs out."""
    tenths = rng.between(200, 2_500) / max(needed.values())
    spare, surplus = rng.choice(list(needed)), Fraction(rng.between(108, 140), 100)
    return {
        name: Fraction(round(mass * tenths * (surplus if name == spare else 1)), 10) for name, mass in needed.items()
    }


def _reaction(rng: Rng) -> tuple[list[str], list[str]]:
    (metal, other), (anion, second), kind = rng.sample(list(_METALS), 2), rng.sample(list(_ANIONS), 2), rng.below(4)
    if kind == 0:
        return [_salt(metal, anion), _salt(other, second)], [_salt(metal, second), _salt(other, anion)]
    if kind == 1:
        return [_salt(metal, "OH"), _salt("H", anion)], [_salt(metal, anion), "H2O"]
    carbon, nitrogen = rng.between(1, 14), rng.below(3) * (kind == 3)
    counts = {"C": carbon, "H": 2 * rng.between(carbon // 2 + 1, carbon + 1) + nitrogen, "N": nitrogen}
    counts["O"] = rng.below(min(4, carbon + 1))
    fuel = "".join(f"{element}{count if count > 1 else ''}" for element, count in counts.items() if count)
    return [fuel, "O2"], ["CO2", "H2O", *["N2"] * bool(nitrogen)]


def _salt(cation: str, anion: str) -> str:
    def repeated(ion: str, count: int) -> str:
        return ion if count == 1 else f"{ion}{count}" if ion in _MASSES else f"({ion}){count}"

    plus, minus = _METALS.get(cation, 1), _ANIONS.get(anion, 1)
    return repeated(cation, lcm(plus, minus) // plus) + repeated(anion, lcm(plus, minus) // minus)


@cache
def _atoms(formula: str) -> Counter[str]:
    atoms = Counter[str]()
    for element, count, group, times in _PART.findall(formula):
        for name, inside in ({element: 1} if element else _atoms(group)).items():
            atoms[name] += inside * int(count or times or 1)
    return atoms


@cache
def _molar_mass(formula: str) -> Fraction:
    return sum((Fraction(_MASSES[element]) * count for element, count in _atoms(formula).items()), Fraction(0))


def _balanced(left: list[str], right: list[str]) -> dict[str, int]:
    """Every family of reactions here balances in exactly one way."""
    elements = sorted({element for name in left for element in _atoms(name)})
    rows, _ = reduced([[_atoms(name)[e] * (1 if name in left else -1) for name in left + right] for e in elements])
    shares = [*(-row[-1] for row in rows), Fraction(1)]
    scale = lcm(*(share.denominator for share in shares))
    return {name: int(share * scale) for name, share in zip(left + right, shares, strict=True)}
