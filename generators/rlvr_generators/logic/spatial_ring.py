"""Walk round a ring of objects."""

from dataclasses import dataclass
from itertools import accumulate

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.vocabulary import THINGS
from rlvr_generators.wording import listed, spaced, wording_rng
from rlvr_verifiers.general.text import Name


@dataclass(frozen=True)
class SpatialRing(Task):
    """Piece a ring of objects together from their offsets, and walk round it."""

    example = "thing"
    measure_name = "objects plus moves"
    levels = LevelTable(
        objects=(6, 8, 13, 14, 17, 21, 27, 36, 50, 75),
        moves=(2, 3, 3, 4, 6, 8, 11, 15, 20, 30),
        reach=(1, 1, 1, 2, 3, 4, 5, 7, 9, 12),
    )

    objects: int = knob("objects in the ring", low=4, high=len(THINGS))
    moves: int = knob("moves of the walk", low=1, high=200)
    reach: int = knob("places that one fact spans, at most", low=1, high=20)

    def generate(self, rng: Rng) -> Draft:
        size, placed, facts = self.objects, [0], []
        while len(placed) < size:
            known, offset = rng.choice(placed), rng.choice((1, -1)) * rng.between(1, min(self.reach, size - 1))
            if (new := (known + offset) % size) not in placed:
                placed.append(new)
                facts.append((new, offset, known))
        start = rng.below(size)
        moves = [rng.choice((1, -1)) * rng.between(1, size + 3) for _ in range(self.moves)]
        words = wording_rng(identity := (sorted(facts), start, moves))
        names = words.sample(THINGS, size)
        lines = (
            f"The {names[new]} is {_places(n)} from the {names[old]}." for new, n, old in words.shuffled(identity[0])
        )
        stops = [names[place % size] for place in accumulate(moves, initial=start)]
        return Draft(
            question=(
                f"A ring has {size} places, with one object in each. {spaced(lines)}\n\nYou start at the {stops[0]}. "
                f"You walk {', then '.join(map(_places, moves))}. Which object are you at now?"
            ),
            identity=identity,
            answer=stops[-1],
            verifier=Name(stops[-1]),
            measure=size + self.moves,
            worked_steps=[
                f"Clockwise, the ring is: {listed(names)}.",
                *(f"You reach the {stop}." for stop in stops[1:]),
            ],
        )


def _places(offset: int) -> str:
    return f"{abs(offset)} place{'s' * (abs(offset) > 1)} {'clockwise' if offset > 0 else 'counterclockwise'}"
