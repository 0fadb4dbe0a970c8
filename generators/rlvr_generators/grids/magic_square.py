"""Magic squares."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from rlvr_generators.grids.lattice import lattice
from rlvr_generators.grids.likeness import complement, sorted_lines, turned
from rlvr_generators.grids.magic import normal, three_by_three
from rlvr_generators.grids.marking import WHOLE_GRID
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.grids.magic_square import STRATEGIES
from rlvr_generators.strategies.grids.sums import Facts
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import listed
from rlvr_verifiers.rules.grids.magic_square import MagicSquareChecker


@dataclass(frozen=True)
class MagicSquare(Task):
    """Place the missing numbers so that all rows, columns and diagonals have one sum. Any such square is accepted."""

    revision = 2
    default_format = "tags"
    example = "8 1 ...\n3 5 ...\n..."
    measure_name = "blanks"
    levels = LevelTable(size=(3, 3, 4, 4, 5, 5, 6, 6, 7, 7), blank_percent=(22, 45, 75, 80, 68, 72, 61, 66, 57, 63))

    size: int = knob("rows and columns", choices=(3, 4, 5, 6, 7, 8))
    blank_percent: int = knob("of the cells", low=10, high=80)

    def generate(self, rng: Rng) -> Draft:
        grid = lattice(self.size)
        tries = self.attempts(10_000)  # Few tries at a large square succeed.
        squares = (three_by_three(rng) if self.size == 3 else normal(rng, self.size) for _ in tries)
        cells = turned(next(filter(None, squares)), rng)
        numbers = dict(zip(grid.cells, cells, strict=True))
        blanks = rng.sample(grid.cells, -(-len(cells) * self.blank_percent // 100))
        givens = {cell: number for cell, number in numbers.items() if cell not in blanks}
        missing = sorted(numbers[cell] for cell in blanks)
        puzzle, total = [givens.get(cell, 0) for cell in grid.cells], sum(cells) // self.size
        return Draft(
            question=(
                "Complete this magic square. Every row, every column and both long diagonals must add up to "
                f"{total}. Replace the _ with these numbers, each used once: {listed(missing)}. "
                f"Any valid square is accepted.\n\n{grid.drawn(givens, '_')}\n\n{WHOLE_GRID}"
            ),
            identity=(puzzle, missing),
            answer=grid.drawn(numbers),
            verifier=MagicSquareChecker(grid.table(givens, 0), missing),
            measure=len(blanks),
            facts=Facts(self.size, puzzle, missing, [total] * (2 * self.size + 2)),
        )

    def strategies(self) -> Sequence[Strategy]:
        return STRATEGIES

    def invariant(self, identity: Any) -> object:
        """Lines may be reordered, and the numbers counted from the other end."""
        puzzle, missing = identity
        numbers = [*filter(None, puzzle), *missing]
        highest = min(numbers) + max(numbers) - 1
        return sorted(numbers), min(sorted_lines(puzzle), sorted_lines(complement(puzzle, highest)))

    def disguise(self, identity: Any, rng: Rng) -> object:
        puzzle, missing = identity
        if rng.chance(0.5):
            numbers = [*filter(None, puzzle), *missing]
            puzzle, missing = (complement(part, min(numbers) + max(numbers) - 1) for part in identity)
        return turned(puzzle, rng), missing
