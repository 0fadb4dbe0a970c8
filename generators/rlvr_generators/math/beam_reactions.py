"""Support reactions of a beam, as in BeamPERL."""

from dataclasses import dataclass
from fractions import Fraction

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_verifiers.general.numbers import Numbers


@dataclass(frozen=True)
class BeamReactions(Task):
    """Find the two support reactions of a beam under point loads, spread loads and couples."""

    example = "A = ..., B = ..."
    measure_name = "loads, where a spread one counts twice"
    levels = LevelTable(
        point_loads=(1, 2, 3, 2, 3, 3, 4, 6, 9, 13),
        spread_loads=(0, 0, 0, 1, 1, 2, 3, 4, 6, 9),
        couples=(0, 0, 0, 0, 1, 1, 2, 3, 4, 6),
        overhang=lambda level: level >= 2,
    )

    point_loads: int = knob("point loads", low=1, high=50)
    spread_loads: int = knob("loads along a stretch; every second one varies linearly", low=0, high=50)
    couples: int = knob("applied moments", low=0, high=50)
    overhang: bool = knob("the supports may stand anywhere, not only at the ends")

    def generate(self, rng: Rng) -> Draft:
        length = rng.between(4, 16 + self.point_loads)
        pin, roller = sorted(rng.sample(range(length + 1), 2)) if self.overhang else (0, length)
        loads: list[tuple[str, Fraction, Fraction]] = []
        """Each one's text, downward force, and clockwise moment about the pin."""
        for _ in range(self.point_loads):
            force, at = rng.between(2, 60), rng.choice([x for x in range(length + 1) if x not in (pin, roller)])
            loads.append((f"a force of {force} kN at x = {at}", Fraction(force), Fraction(force * (at - pin))))
        for index in range(self.spread_loads):
            (start, end), first = sorted(rng.sample(range(length + 1), 2)), rng.between(1, 12)
            last = (first + rng.between(1, 12)) % 13 if index % 2 else first
            how = f"varies linearly from {first} to {last} kN/m" if index % 2 else f"is {first} kN/m throughout"
            total, span = Fraction((first + last) * (end - start), 2), end - start
            moment = total * (start - pin) + Fraction((first + 2 * last) * span**2, 6)
            loads.append((f"a load from x = {start} to x = {end} that {how}", total, moment))
        for _ in range(self.couples):
            size, sign = rng.between(5, 90), rng.choice((1, -1))
            text = f"a {'counter' * (sign < 0)}clockwise couple of {size} kN m at x = {rng.between(0, length)}"
            loads.append((text, Fraction(0), Fraction(sign * size)))
        weight, turning = sum(load[1] for load in loads), sum(load[2] for load in loads)
        at_roller = Fraction(turning, roller - pin)
        lines = sorted(f"- {load[0]}" for load in loads)
        return Draft(
            question=(
                f"A weightless, level beam runs from x = 0 on the left to x = {length} m. It rests on a pin A at "
                f"x = {pin} and a roller B at x = {roller}; both can push or pull. Forces and loads act downwards. It "
                "carries:\n" + "\n".join(lines) + "\n\nFind the vertical reactions at A and B in kN, with upwards as "
                "positive. Give each as an exact fraction, or to within 0.01."
            ),
            identity=(pin, roller, lines),
            answer=f"A = {weight - at_roller}, B = {at_roller}",
            verifier=Numbers([str(weight - at_roller), str(at_roller)], ["A", "B"], tolerance=0.01),
            measure=self.point_loads + 2 * self.spread_loads + self.couples,
            worked_steps=[f"The loads total {weight} kN.", f"Their clockwise moment about A is {turning} kN m."],
        )
