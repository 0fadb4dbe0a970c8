"""Support reactions of a beam, as in BeamPERL."""

from dataclasses import dataclass

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.math.beams import Beam, Force, Spread
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.math.beam_reactions import strategies
from rlvr_generators.task import Draft, Task
from rlvr_verifiers.general.numbers import Numbers


@dataclass(frozen=True)
class BeamReactions(Task):
    """Find the two support reactions of a beam under point loads, spread loads and couples."""

    revision = 2
    example = "A = ..., B = ..."
    measure_name = "loads, where a spread one counts twice"
    grows_by = "length"
    deliberate_distractors = "the beam's length, and where each couple acts"
    levels = LevelTable(
        point_loads=(1, 2, 3, 3, 3, 3, 4, 6, 9, 13),
        spread_loads=(0, 0, 0, 1, 1, 2, 3, 4, 6, 9),
        couples=(0, 0, 0, 0, 3, 3, 3, 4, 5, 6),
        overhang=lambda level: level >= 2,
    )

    point_loads: int = knob("point loads", low=1, high=50)
    spread_loads: int = knob("loads along a stretch; every second one varies linearly", low=0, high=50)
    couples: int = knob("applied moments", low=0, high=50)
    overhang: bool = knob("the supports stand away from the ends")

    def generate(self, rng: Rng) -> Draft:
        beam = self._beam(rng)
        lines = [f"- a force of {size} kN at x = {at}" for size, at in beam.forces]
        for start, end, first, last in beam.spreads:
            how = f"is {first} kN/m throughout" if first == last else f"varies linearly from {first} to {last} kN/m"
            lines.append(f"- a load from x = {start} to x = {end} that {how}")
        for size in beam.couples:
            way = "clockwise" if size > 0 else "counterclockwise"
            lines.append(f"- a {way} couple of {abs(size)} kN m at x = {rng.between(0, beam.length)}")
        (weight, turning), (at_pin, at_roller) = beam.totals(), beam.reactions()
        return Draft(
            question=(
                f"A weightless, level beam runs from x = 0 on the left to x = {beam.length} m. It rests on a pin A at "
                f"x = {beam.pin} and a roller B at x = {beam.roller}; both can push or pull. Forces and loads act "
                "downwards. It carries:\n" + "\n".join(sorted(lines)) + "\n\nFind the vertical reactions at A and B in "
                "kN, with upwards as positive. Give each as an exact fraction, or to within 0.01."
            ),
            identity=beam,
            answer=f"A = {at_pin}, B = {at_roller}",
            verifier=Numbers([str(at_pin), str(at_roller)], ["A", "B"], tolerance=0.01),
            measure=self.point_loads + 2 * self.spread_loads + self.couples,
            worked_steps=[f"The loads total {weight} kN.", f"Their clockwise moment about A is {turning} kN m."],
            facts=beam,
        )

    def _beam(self, rng: Rng) -> Beam:
        length = rng.between(6 if self.overhang else 4, 16 + self.point_loads)
        pin, roller = 0, length
        if self.overhang:
            pin, roller = sorted(rng.sample(range(1, length - 1), 2))
            roller += 1  # It leaves room for a force between the supports.
        free = [x for x in range(length + 1) if x not in (pin, roller)]
        # The span and each overhang carry a force, so that no part of the beam can be ignored.
        parts = [range(pin), range(pin + 1, roller), range(roller + 1, length + 1)] if self.overhang else []
        places = [rng.choice(part) for part in parts]
        places += [rng.choice(free) for _ in range(self.point_loads - len(places))]
        forces = [Force(rng.between(2, 60), at) for at in rng.sample(places, self.point_loads)]
        spreads = []
        for index in range(self.spread_loads):
            if self.overhang and not index:  # The first reaches over a support.
                start, end = sorted(rng.choice(part) for part in rng.sample(parts, 2))
            else:
                start, end = sorted(rng.sample(range(length + 1), 2))
            first = rng.between(1, 12)
            spreads.append(Spread(start, end, first, (first + rng.between(1, 12)) % 13 if index % 2 else first))
        ways = [*rng.shuffled((1, -1)), *(rng.choice((1, -1)) for _ in range(self.couples - 2))]
        couples = [way * rng.between(5, 90) for way in ways[: self.couples]]
        return Beam(length, pin, roller, sorted(forces), sorted(spreads), sorted(couples))

    def strategies(self) -> list[Strategy]:
        return strategies(self.overhang, self.spread_loads, self.couples)

    def invariant(self, identity: Beam) -> object:
        """Places count from the middle of the span, so neither mirroring nor moving the beam changes them."""
        middle = identity.pin + identity.roller
        return (
            identity.roller - identity.pin,
            sorted((size, abs(2 * at - middle)) for size, at in identity.forces),
            sorted((end - start, first + last) for start, end, first, last in identity.spreads),
            sorted(map(abs, identity.couples)),
        )

    def disguise(self, identity: Beam, rng: Rng) -> Beam:
        """The mirror image, on a beam that is longer on the left."""
        length = identity.length + rng.below(3)
        return Beam(
            length,
            length - identity.roller,
            length - identity.pin,
            rng.shuffled(Force(size, length - at) for size, at in identity.forces),
            [Spread(length - end, length - start, last, first) for start, end, first, last in identity.spreads],
            [-size for size in identity.couples],
        )
