"""N queens, with blocked cells and given queens."""

from dataclasses import dataclass

from rlvr_generators.grids.lattice import COORDINATES, lattice
from rlvr_generators.grids.marking import CELL_LIST
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import drawn, listed
from rlvr_verifiers.rules.grids.n_queens import NQueensChecker


@dataclass(frozen=True)
class NQueens(Task):
    """Complete a board of queens that do not attack each other. Any such placing is accepted."""

    default_format = "tags"
    example = CELL_LIST
    measure_name = "queens to place"
    levels = LevelTable(
        size=(5, 6, 7, 8, 9, 10, 12, 15, 19, 24),
        given=(3, 2, 2, 2, 2, 2, 2, 3, 3, 3),
        blocked_percent=(30, 30, 40, 45, 50, 55, 60, 65, 72, 78),
    )

    size: int = knob("rows and columns", low=4, high=32)
    given: int = knob("queens already placed", low=0, high=31)
    blocked_percent: int = knob("of the cells that the planted solution leaves empty", low=0, high=90)

    def validate(self) -> None:
        if self.given >= self.size:
            raise ValueError(f"given must be under size ({self.size})")

    def generate(self, rng: Rng) -> Draft:
        grid = lattice(self.size)
        columns = next(columns for _ in self.attempts(10_000) if (columns := self._placing(rng)))
        queens = [row[column] for row, column in zip(grid.rows, columns, strict=True)]
        blocked = [cell for cell in grid.cells if cell not in queens and rng.chance(self.blocked_percent / 100)]
        rows = grid.table(dict.fromkeys(blocked, "#") | dict.fromkeys(rng.sample(queens, self.given), "Q"))
        return Draft(
            question=(
                f"Add queens to this board until it holds {self.size}, with no two in the same row, column or "
                "diagonal. Q is a queen that must stay, . is free, and no queen may stand on a #. A # does not "
                f"stop an attack. Any valid placing is accepted.\n\n{drawn(rows)}\n\n"
                f"Answer with the cells of all {self.size} queens. {COORDINATES}"
            ),
            identity=rows,
            answer=listed(grid.places(queens)),
            verifier=NQueensChecker(["".join(row) for row in rows]),
            measure=self.size - self.given,
        )

    def _placing(self, rng: Rng) -> list[int]:
        """Each row's column. Empty after a dead end."""
        free, columns, rising, falling = rng.shuffled(range(self.size)), [0] * self.size, set[int](), set[int]()
        for row in sorted(range(self.size), key=lambda row: abs(2 * row - self.size) + 4 * rng.random()):
            column = next((c for c in free if row + c not in rising and row - c not in falling), None)
            if column is None:
                return []
            free.remove(column)
            rising.add(row + column)
            falling.add(row - column)
            columns[row] = column
        return columns
