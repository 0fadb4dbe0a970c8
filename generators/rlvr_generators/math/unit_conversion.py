"""Unit conversion."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.math.unit_conversion import Conversion, Definition, strategies
from rlvr_generators.task import Draft, Task
from rlvr_generators.vocabulary import invented_words
from rlvr_verifiers.general.numbers import Quantity

_REAL = {
    "m": {"km": "1000", "cm": "0.01", "ft": "0.3048", "yd": "0.9144", "mi": "1609.344"},
    "kg": {"g": "0.001", "lb": "0.45359237", "tonne": "1000"},
    "s": {"min": "60", "hr": "3600", "day": "86400"},
}
_FACTORS = {unit: factor for units in _REAL.values() for unit, factor in units.items()}
# By how many base units they hold: each base's power, and ways to write the result.
_UNITS: tuple[tuple[dict[str, int], str], ...] = (
    *[({"m": 1}, "m meters metres"), ({"kg": 1}, "kg kilograms"), ({"s": 1}, "s seconds")],
    *[({"m": 2}, "m2"), ({"m": 3}, "m3"), ({"m": 1, "s": -1}, "m/s ms-1"), ({"kg": 1, "s": -1}, "kg/s kgs-1")],
    *[({"kg": 1, "m": -3}, "kg/m3 kgm-3"), ({"m": 1, "s": -2}, "m/s2 ms-2"), ({"m": 3, "s": -1}, "m3/s m3s-1")],
    *[({"kg": 1, "m": 1, "s": -2}, "kgm/s2 kgms-2 N"), ({"kg": 1, "m": 2, "s": -2}, "kgm2/s2 kgm2s-2 J")],
    ({"kg": 1, "m": 2, "s": -3}, "kgm2/s3 kgm2s-3 W"),
)


class Chain(NamedTuple):
    """The definitions that lead to one given unit, without the invented names."""

    power: int
    real_unit: str
    links: list[tuple[str, bool]]
    """Each invented unit's factor, and whether it is larger than the unit before it."""


Identity = tuple[str, list[Chain]]


@dataclass(frozen=True)
class UnitConversion(Task):
    """Convert a compound quantity to SI units, through chains of real and invented units."""

    revision = 2
    example = "number unit"
    measure_name = "definitions that are needed"
    grows_by = "length"
    deliberate_distractors = "definitions that lead to no given unit"
    levels = LevelTable(dimensions=(1, 1, 1, 2, 3, 2, 3, 3, 3, 3), hops=(1, 2, 4, 3, 3, 5, 4, 5, 7, 9))

    dimensions: int = knob("of length, mass and time, how many the unit holds", low=1, high=3)
    hops: int = knob("definitions between each given unit and its SI unit", low=1, high=20)

    def generate(self, rng: Rng) -> Draft:
        options = [unit for unit in _UNITS if len(unit[0]) == self.dimensions]
        if self.hops > 2:  # Then an exponent always matters.
            options = [unit for unit in options if max(map(abs, unit[0].values())) > 1]
        powers, spellings = rng.choice(options[:3] if self.hops == 1 else options)
        amount = f"{rng.between(2, 9_999) / 10:g}"
        names = iter(invented_words(rng, 2 * self.hops * self.dimensions))
        value, definitions, steps, given, chains = Fraction(amount), [], [], {}, []
        links = _links(rng, self.dimensions * (self.hops - 1))
        for place, (base, power) in enumerate(powers.items()):
            chain = Chain(power, rng.choice(list(_REAL[base])), links[place :: self.dimensions])
            units, worth = [chain.real_unit], Fraction(_FACTORS[chain.real_unit])
            definitions.append(Definition(chain.real_unit, _FACTORS[chain.real_unit], base))
            for factor, larger in chain.links:
                units.append(next(names))
                definitions.append(_defined(units[-1], units[-2], factor, larger))
                worth *= Fraction(factor) ** (1 if larger else -1)
                steps.append(f"1 {units[-1]} = {float(worth):.6g} {base}")
            value, given[units[-1]] = value * worth**power, power
            chains.append(chain)
            # Dead ends are drawn and worded as the needed definitions are.
            for factor, larger in _links(rng, rng.between((self.hops - 1) // 2, self.hops - 1)):
                units.append(next(names))
                definitions.append(_defined(units[-1], rng.choice(units[:-1]), factor, larger))
        definitions = rng.shuffled(definitions)
        lines = "\n".join(f"1 {unit} = {factor} {other}" for unit, factor, other in definitions)
        return Draft(
            question=(
                f"These units are defined exactly:\n{lines}\n\n"
                f"Convert {amount} {_written(given)} to {_written(powers)}. Give the number to within 0.1%, and "
                "the unit."
            ),
            identity=(amount, chains),
            answer=f"{float(value):.6g} {_written(powers)}",
            verifier=Quantity(str(value), relative_tolerance=0.001, units=spellings.split()),
            measure=self.dimensions * self.hops,
            worked_steps=steps,
            facts=Conversion(definitions, amount, given),
        )

    def strategies(self) -> list[Strategy]:
        return strategies(has_division=self.dimensions > 1)

    def invariant(self, identity: Identity) -> object:
        """The factors of a chain commute, and a real unit counts only by its factor, as km and tonne share one."""
        amount, chains = identity
        return amount, sorted((power, _FACTORS[unit], sorted(links)) for power, unit, links in chains)

    def disguise(self, identity: Identity, rng: Rng) -> Identity:
        amount, chains = identity
        return amount, rng.shuffled(chain._replace(links=rng.shuffled(chain.links)) for chain in chains)


def _links(rng: Rng, count: int) -> list[tuple[str, bool]]:
    """Where there are several, they go both ways."""
    ways = [*rng.shuffled((True, False)), *(rng.chance(0.5) for _ in range(count - 2))]
    return [(f"{rng.between(6, 150) / 4:g}", larger) for larger in rng.shuffled(ways[:count])]


def _defined(new: str, known: str, factor: str, larger: bool) -> Definition:
    return Definition(new, factor, known) if larger else Definition(known, factor, new)


def _written(powers: dict[str, int]) -> str:
    above, below = (
        "*".join(unit + f"^{abs(power)}" * (abs(power) > 1) for unit, power in powers.items() if power * sign > 0)
        for sign in (1, -1)
    )
    return f"{above}/{below}" if below else above
