"""Nonogram."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby
from math import comb, log2
from typing import Any, ClassVar

from rlvr_generators.grids.lattice import Lattice, lattice
from rlvr_generators.grids.marking import ShadingTask
from rlvr_generators.grids.sifting import UniqueTask
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.grids.guessing import Guess, Player
from rlvr_generators.strategies.grids.nonogram import NonogramPuzzle
from rlvr_generators.task import Draft
from rlvr_generators.wording import spaced

Clues = list[tuple[int, ...]]


@dataclass(frozen=True)
class Nonogram(UniqueTask, ShadingTask):
    """Shade a picture from the lengths of each line's runs. It has exactly one solution."""

    measure_name = "bits of choice in the rows"
    patience = 50
    puzzle_type = NonogramPuzzle
    own_guesses: ClassVar[Mapping[str, Guess]] = {}  # Its rules are no counts.
    strong_guesses = (Player.looking_ahead, Player.by_hunch)
    levels = LevelTable(
        rows=(3, 4, 5, 6, 7, 9, 10, 11, 12, 13),
        columns=(4, 4, 5, 6, 7, 9, 10, 11, 12, 13),
        shaded_percent=(58, 58, 55, 50, 45, 41, 41, 41, 41, 41),
        foiled_guessers=(0, 0, 0, 0, 1, 10, 10, 10, 12, 14),
        rival_solutions=(0, 0, 4, 4, 4, 4, 4, 5, 6, 10),
    )

    rows: int = knob("rows", low=2, high=20)
    columns: int = knob("columns", low=2, high=20)
    shaded_percent: int = knob(
        "of the cells, roughly; sparse pictures are harder, and slower to make", low=35, high=80, default=58
    )

    def implied_knobs(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """A large picture must be denser, or proving its solution the only one takes minutes."""
        cells = given.get("rows", self.rows) * given.get("columns", self.columns)
        return super().implied_knobs(given) | {"shaded_percent": max(self.shaded_percent, 32 + cells // 20)}

    def attempt(self, rng: Rng) -> Draft:
        grid = lattice(self.rows, self.columns)
        for _ in range(40):
            shaded = self._picture(rng, grid)
            is_shaded = set(shaded).__contains__
            clues = [tuple(len(list(run)) for on, run in groupby(line, is_shaded) if on) for line in grid.lines]
            facts = NonogramPuzzle(grid, clues)
            if not self.foiled_guessers:
                break
            player = Player(facts)  # This spares the solver the pictures that are plainly shallow.
            if 2 * player.undecided(player.start).bit_count() > len(grid.cells):
                break
        facts.pin(shaded)
        lines = [spaced(runs) or "0" for runs in clues]
        puzzle = (
            f"Solve this Nonogram of {self.rows} rows and {self.columns} columns. A line's clue gives the lengths of "
            "its runs of shaded cells in order, from the left or from the top. At least one unshaded cell lies "
            "between two runs, and 0 means that nothing is shaded.\n\n"
            + "\n".join(f"Row {number}: {clue}" for number, clue in enumerate(lines[: self.rows], 1))
            + "".join(f"\nColumn {number}: {clue}" for number, clue in enumerate(lines[self.rows :], 1))
        )
        bits = sum(log2(comb(self.columns - sum(runs) + 1, len(runs))) for runs in clues[: self.rows])
        identity = (clues[: self.rows], clues[self.rows :])
        return self.draft(grid, puzzle, identity, shaded, facts.hints, bits, facts=facts)

    def _picture(self, rng: Rng, grid: Lattice) -> list[int]:
        spread = max(2, 200 // len(grid.cells))
        percent = self.shaded_percent + rng.between(-spread, spread)
        if not self.foiled_guessers:
            return rng.sample(grid.cells, min(max(1, len(grid.cells) * percent // 100), len(grid.cells) - 1))
        # A line that is nearly full or empty gives much away, so all get about the same share.
        room = [(len(line) * percent + rng.below(100)) // 100 or 1 for line in grid.lines]
        shaded = []
        for cell in rng.shuffled(grid.cells):
            row, column = divmod(cell - 1, self.columns)
            if room[row] and room[self.rows + column]:
                room[row] -= 1
                room[self.rows + column] -= 1
                shaded.append(cell)
        return shaded

    def invariant(self, identity: Any) -> object:
        return min(_turns(*identity[0]))

    def disguise(self, identity: Any, rng: Rng) -> object:
        return rng.choice(_turns(*identity[0])), []


def _turns(rows: Clues, columns: Clues) -> list[tuple[Clues, Clues]]:
    """The clues of the picture's eight turns and mirror images."""
    images = []
    for _ in range(4):
        rows, columns = [runs[::-1] for runs in columns], rows[::-1]
        images += [(rows, columns), (columns, rows)]
    return images
