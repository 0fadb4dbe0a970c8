"""Minesweeper, played in turns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from rlvr_generators.games.sweeping import Insight, Sweep, clearable_fields
from rlvr_generators.grids.lattice import COORDINATES
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.planning.pictures import least_picture
from rlvr_generators.planning.pushing import cells_in
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.games.minesweeper_game import Field, guessing_wins, strategies
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import listed
from rlvr_verifiers.rules.games.minesweeper_game import MinesweeperGameChecker

_FIELDS_TRIED = 60
"""A field too small or too sparse to defeat the guessers is taken as it is after this many."""


@dataclass(frozen=True)
class MinesweeperGame(Task):
    """Open every safe cell of a minefield. Some cell can always be proved safe, so no guess is needed."""

    revision = 2
    deliberate_distractors = "the total of mines, which the game always shows, and no proof needs"
    example = "(row, column), ..."
    measure_name = "safe cells that start hidden"
    partial_credit = "the share of the safe cells that were opened, above what easy steps open, unless a mine was"
    levels = LevelTable(
        size=(5, 5, 6, 7, 8, 11, 12, 13, 14, 16),
        mines=(3, 5, 7, 10, 14, 30, 36, 42, 49, 62),
        guessers=(0, 0, 0, 1, 2, 8, 8, 8, 8, 8),
    )

    size: int = knob("rows and columns", low=4, high=24)
    mines: int = knob("mines", low=2, high=90)
    max_turns: int | None = knob(
        "turns allowed; unset, one for each hidden safe cell", low=1, high=10_000, default=None
    )
    guessers: int = knob("players who should lose by guessing when easy steps run out", low=0, high=20, default=0)

    def validate(self) -> None:
        if self.mines > self.size**2 // 4:
            raise ValueError(f"mines must be at most {self.size**2 // 4} for size {self.size}")

    def strategies(self) -> Sequence[Strategy]:
        return strategies(self.size)

    def invariant(self, identity: Any) -> object:
        size, mines, _ = identity
        span, mined = range(1, size + 1), set(map(tuple, mines))
        return least_picture("".join("*" if (row, column) in mined else "." for row in span for column in span))

    def disguise(self, identity: Any, rng: Rng) -> object:
        size, mines, first = identity
        places = [first, *mines]
        for _ in range(rng.between(1, 7)):
            places = [(column, size + 1 - row) for row, column in places]
        if rng.chance(0.5):
            places = [(column, row) for row, column in places]
        return size, sorted(places[1:]), places[0]

    def generate(self, rng: Rng) -> Draft:
        first, mines = self._hard_field(rng)
        field = MinesweeperGameChecker(self.size, self._places(mines), self._places(1 << first)[0], 1)
        opened = field.opened([])
        first_zero = min(place for place in opened if not field.counts[place])
        to_open = [place for place in field.counts if place not in opened]
        hidden = len(to_open)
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
            answer=listed(to_open),
            verifier=replace(field, first=first_zero, max_turns=turns),
            measure=hidden,
            facts=Field(field.view(opened), self.mines),
            credit_floor=self._easy_share(first, mines, hidden),
        )

    def _hard_field(self, rng: Rng) -> tuple[int, int]:
        """The first cell and the mines."""
        insights: list[Insight] = ["nested numbers", "one number"]
        for _ in range(_FIELDS_TRIED):
            first, mines = self._field(rng)
            guessers = (insights[number % 2] for number in range(self.guessers))
            if not any(guessing_wins(self.size, first, mines, insight, rng) for insight in guessers):
                break
        return first, mines

    def _field(self, rng: Rng) -> tuple[int, int]:
        firsts = (rng.below(self.size**2) for _ in self.attempts(5_000))
        fields = ((first, mines) for first in firsts for mines in clearable_fields(rng, self.size, self.mines, first))
        return next((first, mines) for first, mines in fields if self._starts_hidden(first, mines) > 2)

    def _starts_hidden(self, first: int, mines: int) -> int:
        field = MinesweeperGameChecker(self.size, self._places(mines), self._places(1 << first)[0], 1)
        return len(field.counts) - len(field.opened([]))

    def _easy_share(self, first: int, mines: int, hidden: int) -> float:
        """Of the hidden safe cells, those that need no overlapping numbers. It is 0 where that is all of them."""
        sweep = Sweep(self.size)
        sweep.open(1 << first, mines)
        return 0.0 if sweep.clear(mines, "nested numbers") else 1 - (sweep.unknown & ~mines).bit_count() / hidden

    def _places(self, cells: int) -> list[tuple[int, int]]:
        return [(cell // self.size + 1, cell % self.size + 1) for cell in reversed(cells_in(cells))]
