"""Minesweeper, played in turns."""

from dataclasses import dataclass, replace

from rlvr_generators.grids.lattice import COORDINATES, lattice
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import listed
from rlvr_verifiers.rules.games.minesweeper_game import MinesweeperGameChecker, proved_safe


@dataclass(frozen=True)
class MinesweeperGame(Task):
    """Open every safe cell of a minefield. Some cell can always be proved safe, so no guess is needed."""

    example = "(row, column), ..."
    measure_name = "safe cells that start hidden"
    partial_credit = "the share of the safe cells that were opened, unless a mine was"
    levels = LevelTable(size=(5, 5, 6, 7, 8, 9, 10, 12, 14, 16), mines=(3, 5, 7, 9, 12, 14, 17, 23, 30, 38))

    size: int = knob("rows and columns", low=4, high=24)
    mines: int = knob("mines", low=2, high=90)
    max_turns: int | None = knob(
        "turns allowed; unset, one for each hidden safe cell", low=1, high=10_000, default=None
    )

    def validate(self) -> None:
        if self.mines > self.size**2 // 5:
            raise ValueError(f"mines must be at most {self.size**2 // 5} for size {self.size}")

    def generate(self, rng: Rng) -> Draft:
        grid = lattice(self.size)
        for _ in self.attempts(5_000):
            first = rng.choice(grid.cells)
            mines = rng.sample([c for c in grid.cells if c != first and c not in grid.around[first]], self.mines)
            field = MinesweeperGameChecker(self.size, grid.places(mines), grid.place(first), 1)
            opened = field.opened([])
            order = [place for safe in proved_safe(field, opened) for place in safe]
            if len(order) == (hidden := len(field.counts) - len(opened)) > 2:
                break
        first_zero = min(place for place in opened if not field.counts[place])
        turns = self.max_turns or hidden
        return Draft(
            question=(
                f"Play Minesweeper, with {self.mines} mines. A ? is hidden. A number is an open cell, and counts the "
                "mines among the up to eight cells around it. Each turn, name one or more cells to open; everything "
                "around a 0 opens too. You lose by opening a mine, and win by opening every other cell within "
                f"{turns} turns. You never need to guess. An invalid move still costs a turn. {COORDINATES}\n\n"
                f"{field.view(opened)}"
            ),
            identity=(self.size, field.mines, first_zero),
            answer=listed(order),
            verifier=replace(field, first=first_zero, max_turns=turns),
            measure=hidden,
        )
