"""N queens, with blocked cells and given queens."""

from dataclasses import dataclass
from functools import cache, lru_cache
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

_columns_in = lru_cache(maxsize=4_096)(cells_in)


@dataclass(frozen=True)
class NQueens(SearchTask):
    """Complete a board of queens that do not attack each other. Any such placing is accepted."""

    default_format = "tags"
    example = CELL_LIST
    measure_name = "queens to place"
    puzzle_type = NQueensPuzzle
    strong_guesses = (Player.looking_ahead,) * 4
    levels = LevelTable(
        size=(5, 6, 9, 10, 12, 14, 15, 16, 18, 20),
        given=(3, 2, 1, 1, 2, 2, 2, 2, 2, 2),
        blocked_percent=(30, 30, 25, 30, 38, 47, 50, 54, 58, 61),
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
        share, draw, size = self.blocked_percent / 100, rng.random, self.size
        board = ["#" if draw() < share else "." for _ in grid.cells]
        for queen in queens:
            board[queen - 1] = "."
        for queen in self._shown(rng, board, queens):
            board[queen - 1] = "Q"
        text = "".join(board)
        rows = [text[start : start + size] for start in range(0, len(text), size)]
        return Draft(
            question=(
                f"Add queens to this board until it holds {size}, with no two in the same row, column or "
                "diagonal. Q is a queen that must stay, . is free, and no queen may stand on a #. A # does not "
                f"stop an attack. Any valid placing is accepted.\n\n{drawn(rows)}\n\n"
                f"Answer with the cells of all {size} queens. {COORDINATES}"
            ),
            identity=(rows, []),
            answer=listed(grid.places(queens)),
            verifier=NQueensChecker(rows),
            measure=size - self.given,
            facts=NQueensPuzzle(grid, text),
        )

    def invariant(self, identity: Any) -> object:
        rows = list(map("".join, identity[0]))
        text, size = "".join(rows), len(rows)
        columns = [text[start::size] for start in range(size)]
        texts = [text, "".join(rows[::-1]), "".join(columns), "".join(columns[::-1])]
        return min(*texts, *[text[::-1] for text in texts])

    def _shown(self, rng: Rng, board: list[str], queens: list[int]) -> list[int]:
        """The given queens. A crowded board has few placings, and most would have a queen where a line is tight."""
        if not self.foiled_guessers:
            return rng.sample(queens, self.given)

        def room(queen: int) -> int:
            row, column = divmod(queen - 1, self.size)
            return board[row * self.size :][: self.size].count(".") * board[column :: self.size].count(".")

        return sorted(rng.shuffled(queens), key=room, reverse=True)[: self.given]

    def _placing(self, rng: Rng) -> list[int]:
        """Each row's column. Empty if a short search finds none."""
        size, columns, steps_left = self.size, [0] * self.size, 6 * self.size
        rows, draw = _middle_first(size), rng.random

        def placed(done: int, free: int, rising: int, falling: int) -> bool:
            nonlocal steps_left
            if done == size:
                return True
            steps_left -= 1
            row = rows[done]
            options = [*_columns_in(free & ~(rising >> row | falling >> size - row))]
            while options and steps_left > 0:
                columns[row] = options.pop(int(draw() * len(options)))
                bit = 1 << columns[row]
                if placed(done + 1, free ^ bit, rising | bit << row, falling | bit << size - row):
                    return True
            return False

        return columns if placed(0, (1 << size) - 1, 0, 0) else []


@cache
def _middle_first(size: int) -> list[int]:
    """The rows, from the most crowded."""
    return sorted(range(size), key=lambda row: abs(2 * row - size + 1))
