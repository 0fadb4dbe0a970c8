"""Unit conversion."""

from dataclasses import dataclass
from fractions import Fraction

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.vocabulary import invented_words
from rlvr_verifiers.general.numbers import Quantity

_REAL = {
    "m": {"km": "1000", "cm": "0.01", "ft": "0.3048", "yd": "0.9144", "mi": "1609.344"},
    "kg": {"g": "0.001", "lb": "0.45359237", "tonne": "1000"},
    "s": {"min": "60", "hr": "3600", "day": "86400"},
}
# By how many base units they hold: each base's power, and ways to write the result.
_UNITS: tuple[tuple[dict[str, int], str], ...] = (
    *[({"m": 1}, "m meters metres"), ({"kg": 1}, "kg kilograms"), ({"s": 1}, "s seconds")],
    *[({"m": 2}, "m2"), ({"m": 3}, "m3"), ({"m": 1, "s": -1}, "m/s ms-1"), ({"kg": 1, "s": -1}, "kg/s kgs-1")],
    *[({"kg": 1, "m": -3}, "kg/m3 kgm-3"), ({"m": 1, "s": -2}, "m/s2 ms-2"), ({"m": 3, "s": -1}, "m3/s m3s-1")],
    *[({"kg": 1, "m": 1, "s": -2}, "kgm/s2 kgms-2 N"), ({"kg": 1, "m": 2, "s": -2}, "kgm2/s2 kgm2s-2 J")],
    ({"kg": 1, "m": 2, "s": -3}, "kgm2/s3 kgm2s-3 W"),
)


@dataclass(frozen=True)
class UnitConversion(Task):
    """Convert a compound quantity to SI units, through chains of real and invented units."""

    example = "number unit"
    measure_name = "definitions that are needed"
    levels = LevelTable(dimensions=(1, 1, 1, 2, 3, 2, 3, 3, 3, 3), hops=(1, 2, 3, 2, 2, 4, 3, 4, 6, 9))

    dimensions: int = knob("of length, mass and time, how many the unit holds", low=1, high=3)
    hops: int = knob("definitions between each given unit and its SI unit", low=1, high=20)

    def generate(self, rng: Rng) -> Draft:
        options = [unit for unit in _UNITS if len(unit[0]) == self.dimensions]
        powers, spellings = rng.choice(options[:3] if self.hops == 1 else options)
        amount = f"{rng.between(2, 9_999) / 10:g}"
        names = iter(invented_words(rng, 2 * self.hops * self.dimensions))
        value, lines, steps, given, identity = Fraction(amount), [], [], {}, []
        for base, power in powers.items():
            unit = rng.choice(list(_REAL[base]))
            worth = Fraction(_REAL[base][unit])
            lines.append(f"1 {unit} = {_REAL[base][unit]} {base}")
            identity.append(lines[-1])
            for _ in range(self.hops - 1):
                new, factor, larger = next(names), f"{rng.between(6, 150) / 4:g}", rng.chance(0.5)
                lines.append(f"1 {new} = {factor} {unit}" if larger else f"1 {unit} = {factor} {new}")
                lines += [f"1 {next(names)} = {rng.between(2, 40)} {unit}"] * rng.below(2)  # A dead end.
                identity.append(f"{factor} {larger}")
                unit, worth = new, worth * Fraction(factor) ** (1 if larger else -1)
                steps.append(f"1 {unit} = {float(worth):.6g} {base}")
            value, given[unit] = value * worth**power, power
        return Draft(
            question=(
                "These units are defined exactly:\n" + "\n".join(rng.shuffled(lines)) + "\n\n"
                f"Convert {amount} {_written(given)} to {_written(powers)}. Give the number to within 0.1%, and "
                "the unit."
            ),
            identity=(amount, powers, identity),
            answer=f"{float(value):.6g} {_written(powers)}",
            verifier=Quantity(str(value), relative_tolerance=0.001, units=spellings.split()),
            measure=self.dimensions * self.hops,
            worked_steps=steps,
        )


def _written(powers: dict[str, int]) -> str:
    above, below = (
        "*".join(unit + f"^{abs(power)}" * (abs(power) > 1) for unit, power in powers.items() if power * sign > 0)
        for sign in (1, -1)
    )
    return f"{above}/{below}" if below else above
