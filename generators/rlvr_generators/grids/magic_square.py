"""Magic squares."""

from dataclasses import dataclass

from rlvr_generators.grids.lattice import lattice
from rlvr_generators.grids.marking import WHOLE_GRID
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import listed
from rlvr_verifiers.rules.grids.magic_square import MagicSquareChecker


@dataclass(frozen=True)
class MagicSquare(Task):
    """Place the missing numbers so that all rows, columns and diagonals have one sum. Any such square is accepted."""

    default_format = "tags"
    example = "8 1 ...\n3 5 ...\n..."
    measure_name = "blanks"
    levels = LevelTable(size=(3, 3, 4, 4, 5, 5, 5, 7, 7, 8), blank_percent=(22, 45, 40, 57, 48, 60, 72, 55, 68, 68))

    size: int = knob("rows and columns", choices=(3, 4, 5, 7, 8))
    blank_percent: int = knob("of the cells", low=10, high=80)

    def generate(self, rng: Rng) -> Draft:
        grid = lattice(self.size)
        squares = (_three_by_three(rng) if self.size == 3 else _normal(rng, self.size) for _ in self.attempts())
        cells = next(cells for cells in squares if len(set(cells)) == len(cells) and min(cells) > 0)
        numbers = dict(zip(grid.cells, cells, strict=True))
        blanks = rng.sample(grid.cells, -(-len(cells) * self.blank_percent // 100))
        givens = {cell: number for cell, number in numbers.items() if cell not in blanks}
        missing = sorted(numbers[cell] for cell in blanks)
        return Draft(
            question=(
                "Complete this magic square. Every row, every column and both long diagonals must add up to "
                f"{sum(cells) // self.size}. Replace the _ with these numbers, each used once: {listed(missing)}. "
                f"Any valid square is accepted.\n\n{grid.drawn(givens, '_')}\n\n{WHOLE_GRID}"
            ),
            identity=(grid.table(givens), missing),
            answer=grid.drawn(numbers),
            verifier=MagicSquareChecker(grid.table(givens, 0), missing),
            measure=len(blanks),
        )


def _three_by_three(rng: Rng) -> list[int]:
    """Lucas's formula, which gives them all."""
    a, b, centre = rng.between(-9, 9), rng.between(-9, 9), rng.between(5, 20)
    return [centre + offset for offset in (a, -a - b, b, b - a, 0, a - b, -b, a + b, -a)]


def _normal(rng: Rng, size: int) -> list[int]:
    """Two orthogonal Latin squares with Latin diagonals give the two digits of each number, in base `size`."""

    def latin(slope: int, row: int, column: int) -> int:
        if size % 2:
            return (slope * row + column) % size
        for bit in range(size.bit_length() - 1):  # A product in the field of 4 or 8 elements.
            column ^= row * (slope >> bit & 1)
            row = row << 1 ^ (size + 3) * (2 * row >= size)
        return column

    slopes = rng.sample(range(2, size - size % 2), 2)
    high, low = rng.shuffled(range(size)), rng.shuffled(range(size))
    # Reordering rows and columns alike, mirrored about the middle, keeps every line's cells together.
    half = [rng.choice((index, size - 1 - index)) for index in rng.shuffled(range(size // 2))]
    order = half + [size // 2] * (size % 2) + [size - 1 - index for index in reversed(half)]
    return [1 + size * high[latin(slopes[0], r, c)] + low[latin(slopes[1], r, c)] for r in order for c in order]
