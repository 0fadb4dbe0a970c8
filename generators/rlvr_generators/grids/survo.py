"""Survo puzzles."""

from dataclasses import dataclass

from rlvr_generators.grids.lattice import Lattice, lattice
from rlvr_generators.grids.marking import WHOLE_GRID
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import listed
from rlvr_verifiers.general.grid import Grid


@dataclass(frozen=True)
class Survo(Task):
    """Place the missing numbers so that rows and columns reach their sums. It has exactly one solution."""

    default_format = "tags"
    example = "5 2 ...\n1 6 ...\n..."
    measure_name = "blanks"
    partial_credit = "the share of blanks filled rightly, above chance"
    levels = LevelTable(
        rows=(2, 3, 3, 3, 3, 4, 4, 4, 5, 5),
        columns=(3, 3, 3, 4, 4, 4, 5, 5, 5, 6),
        blank_percent=(30, 45, 67, 59, 75, 62, 60, 65, 56, 54),
    )

    rows: int = knob("rows", low=2, high=6)
    columns: int = knob("columns", low=2, high=6)
    blank_percent: int = knob("of the cells; fewer where one solution needs it", low=25, high=75)

    def generate(self, rng: Rng) -> Draft:
        grid = lattice(self.rows, self.columns)
        numbers = dict(zip(grid.cells, rng.shuffled(grid.cells), strict=True))
        wanted = -(-len(numbers) * self.blank_percent // 100)
        blanks: list[int] = []
        for cell in rng.shuffled(grid.cells):
            if len(blanks) < wanted and not _can_differ(grid, numbers, [*blanks, cell]):
                blanks.append(cell)
        givens = {cell: number for cell, number in numbers.items() if cell not in blanks}
        sums = [sum(numbers[cell] for cell in line) for line in grid.lines]
        return Draft(
            question=(
                f"Solve this Survo puzzle. Replace each _ so that the grid holds each number from 1 to {len(numbers)} "
                f"exactly once, and the rows and columns have these sums.\n\n{grid.drawn(givens, '_')}\n\n"
                f"Row sums, from the top: {listed(sums[: self.rows])}\n"
                f"Column sums, from the left: {listed(sums[self.rows :])}\n\n{WHOLE_GRID} Leave the sums out."
            ),
            identity=(grid.table(givens), sums),
            answer=grid.drawn(numbers),
            verifier=Grid(grid.table(numbers), [cell - 1 for cell in givens], choices=len(blanks)),
            measure=len(blanks),
        )


def _can_differ(grid: Lattice, numbers: dict[int, int], blanks: list[int]) -> bool:
    """Whether a solution has another number in the last blank. True also if the search runs out of steps."""
    lines = [open_cells for line in grid.lines if (open_cells := [cell for cell in line if cell in blanks])]
    plan: list[tuple[int, list[tuple[int, bool]]]] = []
    waiting = [list(line) for line in lines]
    while any(waiting):  # Lines that are nearly full come first, since their last cell is forced.
        cell = min(filter(None, waiting), key=lambda line: (len(line), blanks[-1] not in line))[0]
        plan.append((cell, [(index, len(line) == 1) for index, line in enumerate(waiting) if cell in line]))
        waiting = [[other for other in line if other != cell] for line in waiting]
    left, pool = [sum(numbers[cell] for cell in line) for line in lines], {numbers[cell] for cell in blanks}
    steps = 3_000

    def search(depth: int) -> bool:
        nonlocal steps
        if depth == len(plan) or (steps := steps - 1) < 0:
            return True
        cell, ((row, ends_row), (column, ends_column)) = plan[depth]
        for number in [left[row]] if ends_row else [left[column]] if ends_column else sorted(pool):
            fits = number in pool and number <= left[row] and (number == left[column] or not ends_column)
            if fits and number <= left[column] and (cell != blanks[-1] or number != numbers[cell]):
                pool.remove(number)
                left[row], left[column] = left[row] - number, left[column] - number
                if search(depth + 1):
                    return True
                left[row], left[column] = left[row] + number, left[column] + number
                pool.add(number)
        return False

    return search(0)
