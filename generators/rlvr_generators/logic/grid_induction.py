"""Infer a function on grids."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain, product
from operator import itemgetter
from typing import Any

from rlvr_generators.grids.marking import WHOLE_GRID
from rlvr_generators.logic.induction import InductionTask
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.logic.induction import State, Step, strategies
from rlvr_generators.symmetry import renamed, turns
from rlvr_generators.task import Draft
from rlvr_generators.wording import drawn
from rlvr_verifiers.general.grid import Grid

_SIZE = 4
_LAST = _SIZE - 1
_FLOOR = 0.5
"""A greedy choice of three or more steps often gets about this much credit."""


def _taking_from(source: Callable[[int, int], tuple[int, int]]) -> Step:
    places = (source(row, column) for row, column in product(range(_SIZE), repeat=2))
    return itemgetter(*(row % _SIZE * _SIZE + column % _SIZE for row, column in places))


def _recoloring(*digits: int) -> Step:
    return lambda grid: tuple([digits[digit] for digit in grid])


def _rows(grid: State) -> list[State]:
    return [grid[start : start + _SIZE] for start in range(0, len(grid), _SIZE)]


_STEPS: dict[str, Step] = {
    "rotate a quarter turn clockwise": _taking_from(lambda r, c: (_LAST - c, r)),
    "mirror left to right": _taking_from(lambda r, c: (r, _LAST - c)),
    "mirror top to bottom": _taking_from(lambda r, c: (_LAST - r, c)),
    "transpose, so that row 1 becomes column 1": _taking_from(lambda r, c: (c, r)),
    "move the top row to the bottom": _taking_from(lambda r, c: (r + 1, c)),
    "move the left column to the far right": _taking_from(lambda r, c: (r, c + 1)),
    "swap the top two rows": _taking_from(lambda r, c: (r ^ (r < 2), c)),
    "swap the two outer columns": _taking_from(lambda r, c: (r, c if 0 < c < _LAST else _LAST - c)),
    "reverse the top row": _taking_from(lambda r, c: (r, c if r else _LAST - c)),
    "overwrite the bottom row with a copy of the top row": _taking_from(lambda r, c: (r % _LAST, c)),
    "turn every 1 into 2, and every 2 into 1": _recoloring(0, 2, 1, 3),
    "add 1 to every digit, where 3 becomes 0": _recoloring(1, 2, 3, 0),
    "turn every 3 into 0": _recoloring(0, 1, 2, 0),
    "in each row, move the 0s to the right end": lambda g: tuple(
        [d for r in _rows(g) for d in sorted(r, key=(0).__eq__)]
    ),
}


@dataclass(frozen=True)
class GridInduction(InductionTask):
    """Infer a composed transformation of grids, from examples that determine its output."""

    default_format = "tags"
    example = "0 1 ...\n2 3 ...\n..."
    partial_credit = "the share of right cells, above chance and, from three steps, above a greedy rule"

    def steps(self) -> dict[str, Step]:
        return _STEPS

    def random_inputs(self, rng: Rng) -> list[State]:
        return [tuple([rng.below(4) for _ in range(_SIZE**2)]) for _ in range(4)]

    def generate(self, rng: Rng) -> Draft:
        intro, puzzle, output, worked_steps = self.puzzle(rng)
        examples, asked = puzzle.examples, puzzle.asked
        shown = "\n\n".join(f"Input:\n{drawn(_rows(one))}\nOutput:\n{drawn(_rows(other))}" for one, other in examples)
        grid = drawn(_rows(asked))
        kept = sum(map(int.__eq__, asked, output))  # A copy of the input earns no credit.
        return Draft(
            question=f"{intro}\n\n{shown}\n\nWhat does the rule make of this grid?\n{grid}\n\n{WHOLE_GRID}",
            identity=(sorted(examples), asked, output),
            answer=drawn(_rows(output)),
            verifier=Grid(_rows(output), choices=len(asked) // max(4, kept)),
            measure=self.bits,
            worked_steps=worked_steps,
            facts=puzzle,
            credit_floor=_FLOOR if self.depth > 2 else 0,
        )

    def strategies(self) -> Sequence[Strategy]:
        return strategies(lambda grid: drawn(_rows(grid)))

    def invariant(self, identity: Any) -> object:
        """The grid that is asked about, however it is turned and its digits are named."""
        return min(renamed(chain(*grid)) for grid in turns(_rows(identity[1])))

    def disguise(self, identity: Any, rng: Rng) -> object:
        examples, asked, output = identity
        turn, recolored = rng.below(8), _recoloring(*rng.shuffled(range(4)))

        def changed(grid: State) -> State:
            return recolored(tuple(chain(*turns(_rows(grid))[turn])))

        return [(changed(one), changed(other)) for one, other in examples], changed(asked), changed(output)
