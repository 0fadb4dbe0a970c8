"""N queens, with blocked cells and given queens."""

from dataclasses import dataclass
from typing import Any

from rlvr_generators.grids.lattice import COORDINATES, cells_in, lattice
from rlvr_generators.grids.marking import CELL_LIST
from rlvr_generators.grids.sifting import SearchTask
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.grids.guessing import Player
from rlvr_generators.strategies.grids.n_queens import NQueensPuzzle
from rlvr_generators.task import Draft
from rlvr_generators.wording import drawn, listed
from rlvr_verifiers.rules.grids.n_queens import NQueensChecker


@dataclass(frozen=True)
class NQueens(SearchTask):
    """Complete a board of queens that do not attack each other. Any such placing is accepted."""

    default_format = "tags"
    example = CELL_LIST
    measure_name = "queens to place"
    puzzle_type = NQueensPuzzle
    strong_guesses = (Player.looking_ahead,) * 4
    levels = LevelTable(
        size=(5, 6, 9, 10, 12, 13, 14, 16, 18, 20),
        given=(3, 2, 1, 1, 2, 2, 2, 2, 2, 2),
        blocked_percent=(30, 30, 25, 30, 38, 44, 48, 54, 58, 61),
        foiled_guessers=(0, 0, 0, 1, 3, 14, 14, 14, 16, 20),
    )

    size: int = knob("rows and columns", low=4, high=32)
    given: int = knob("queens already placed", low=0, high=31)
    blocked_percent: int = knob("of the cells that the planted solution leaves empty", low=0, high=90)

    def validate(self) -> None:
        if self.given >= self.size:
            raise ValueError(f"given must be under size ({self.size})")

    def attempt(self, rng: Rng) -> Draft:
        grid = lattice(self.size)
        columns = next(columns for _ in self.attempts(10_000) if (columns := self._placing(rng)))
        queens = [row[column] for row, column in zip(grid.rows, columns, strict=True)]
        share, draw, given = self.blocked_percent / 100, rng.random, sorted(rng.sample(queens, self.given))
        blocked = [cell for cell in grid.cells if draw() < share and cell not in queens]
        rows = ["".join(row) for row in grid.table(dict.fromkeys(blocked, "#") | dict.fromkeys(given, "Q"))]
        return Draft(
            question=(
                f"Add queens to this board until it holds {self.size}, with no two in the same row, column or "
                "diagonal. Q is a queen that must stay, . is free, and no queen may stand on a #. A # does not "
                f"stop an attack. Any valid placing is accepted.\n\n{drawn(rows)}\n\n"
                f"Answer with the cells of all {self.size} queens. {COORDINATES}"
            ),
            identity=(rows, []),
            answer=listed(grid.places(queens)),
            verifier=NQueensChecker(rows),
            measure=self.size - self.given,
            facts=NQueensPuzzle(grid, blocked, given),
        )

    def invariant(self, identity: Any) -> object:
        rows = ["".join(row) for row in identity[0]]
        texts = [" ".join(lines) for lines in (rows, rows[::-1])]
        columns = list(map("".join, zip(*rows, strict=True)))
        texts += [" ".join(lines) for lines in (columns, columns[::-1])]
        return min(*texts, *[text[::-1] for text in texts])

    def _placing(self, rng: Rng) -> list[int]:
        """Each row's column. Empty if a short search finds none."""
        size, columns, steps_left = self.size, [0] * self.size, 6 * self.size
        rows = sorted(range(size), key=lambda row: abs(2 * row - size + 1))  # The middle rows are the most crowded.

        def placed(done: int, free: int, rising: int, falling: int) -> bool:
            nonlocal steps_left
            if done == size:
                return True
            steps_left -= 1
            row = rows[done]
            options = cells_in(free & ~(rising >> row | falling >> size - row))
            while options and steps_left > 0:
                columns[row] = options.pop(rng.below(len(options)))
                bit = 1 << columns[row]
                if placed(done + 1, free ^ bit, rising | bit << row, falling | bit << size - row):
                    return True
            return False

        return columns if placed(0, (1 << size) - 1, 0, 0) else []
