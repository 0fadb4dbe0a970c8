"""Minesweeper, played in turns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from rlvr_generators.games.scattering import SIDE, scattered_field
from rlvr_generators.games.sweeping import Sweep, cleared, first_layout, with_case_splits
from rlvr_generators.grids.lattice import COORDINATES
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.planning.pictures import least_picture
from rlvr_generators.planning.pushing import cells_in
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.games.minesweeper_game import Field, strategies
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import listed
from rlvr_verifiers.rules.games.minesweeper_game import MinesweeperGameChecker

_SMALL = 6
"""Up to this size, the same mines are drawn again and again."""
_STARTS_TRIED, _ENDINGS_TRIED = 12, 2
_NO_GAMBLES = (
    " Leave nothing to luck: you also lose by naming a cell that could be a mine, for all that the open cells and the "
    "total tell. The cells of one move are opened in any order that proves each safe."
)


@dataclass(frozen=True)
class MinesweeperGame(Task):
    """Open every safe cell of a minefield. Some cell can always be proved safe, so no guess is needed."""

    revision = 2
    deliberate_distractors = "the total of mines, which the game always shows, and no proof needs"
    example = "(row, column), ..."
    measure_name = "safe cells that start hidden"
    partial_credit = "the share of the safe cells that were opened, above what easy steps open, unless a move lost"
    levels = LevelTable(
        size=(5, 6, 7, 7, 8, 11, 12, 13, 14, 16),
        mines=(3, 5, 7, 10, 14, 25, 30, 35, 40, 52),
        case_splits=(0, 0, 0, 0, 1, 0, 0, 0, 0, 0),
        scattered=lambda level: level >= 5,
        strict=lambda level: level >= 5,
    )

    size: int = knob("rows and columns", low=4, high=24)
    mines: int = knob("mines", low=2, high=90)
    max_turns: int | None = knob(
        "turns allowed; unset, one for each hidden safe cell", low=1, high=10_000, default=None
    )
    case_splits: int = knob(
        "times that no two numbers prove a cell safe, as far as the field allows", low=0, high=6, default=0
    )
    scattered: bool = knob("start from scattered numbers, which only a case split gets past", default=False)
    strict: bool = knob("opening a cell that is not proved safe loses, even if it is safe", default=False)

    def implied_knobs(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """A sparser field seldom allows a case split, and the search for one would be long.

        The two ways of asking for case splits exclude each other.
        """
        if given.keys() & {"size", "mines", "case_splits"} or given.get("scattered"):
            return {"case_splits": 0, "scattered": False}
        return {}

    def validate(self) -> None:
        if self.mines > self.size**2 // 4:
            raise ValueError(f"mines must be at most {self.size**2 // 4} for size {self.size}")
        if self.scattered and (self.size < SIDE or self.case_splits):
            raise ValueError(f"scattered needs a size of at least {SIDE}, and case_splits=0")

    def strategies(self) -> Sequence[Strategy]:
        return strategies()

    def invariant(self, identity: Any) -> object:
        """It is what the prompt shows. Small fields always start at their widest opening, so they are merged too."""
        size, mines, *starts = identity
        first, *others = map(tuple, starts)
        field = MinesweeperGameChecker(size, [tuple(mine) for mine in mines], first, 1, also_open=others)
        return least_picture("".join(field.view(field.opened([])).split()))

    def disguise(self, identity: Any, rng: Rng) -> object:
        size, mines, *starts = identity
        places = [*starts, *mines]
        for _ in range(rng.between(1, 7)):
            places = [(column, size + 1 - row) for row, column in places]
        if rng.chance(0.5):
            places = [(column, row) for row, column in places]
        return size, sorted(places[len(starts) :]), *sorted(places[: len(starts)])

    def generate(self, rng: Rng) -> Draft:
        start, mines = self._start_and_mines(rng)
        field = self._field(start, mines)
        opened = field.opened([])
        first = field.first if self.scattered else min(place for place in opened if not field.counts[place])
        to_open = [place for place in field.counts if place not in opened]
        hidden = len(to_open)
        turns = self.max_turns or hidden
        return Draft(
            question=(
                f"Play Minesweeper, with {self.mines} mines. A ? is hidden. A number is an open cell, and counts the "
                "mines among the up to eight cells around it. Each turn, name one or more cells to open; everything "
                "around a 0 opens too. You lose by opening a mine, and win by opening every other cell within "
                f"{turns} turns. You never need to guess.{_NO_GAMBLES if self.strict else ''} An invalid move still "
                f"costs a turn. {COORDINATES}\n\n"
                f"{field.view(opened)}"
            ),
            identity=(self.size, field.mines, first, *field.also_open),
            answer=listed(to_open),
            verifier=replace(field, first=first, max_turns=turns, strict=self.strict),
            measure=hidden,
            facts=Field(field.view(opened), self.mines),
            credit_floor=self._easy_share(start, mines, hidden),
        )

    def _start_and_mines(self, rng: Rng) -> tuple[int, int]:
        """The cells that are opened before the game starts, and the mines."""
        if self.scattered:
            return next(filter(None, (scattered_field(rng, self.size, self.mines) for _ in self.attempts(400))))
        first, mines = (self.case_splits and self._hard_field(rng)) or self._plain_field(rng)
        return 1 << first, mines

    def _hard_field(self, rng: Rng) -> tuple[int, int] | None:
        """The first cell and the mines, of a field with all the case splits, or else the most. None if none has any."""
        most, best = 0, None
        for _ in range(_STARTS_TRIED):
            first = rng.below(self.size**2)
            splits, layout = with_case_splits(first_layout(rng, self.size, self.mines, first), self.case_splits, rng)
            endings = (cleared(layout.laid_again(rng), rng) for _ in range(_ENDINGS_TRIED))
            if splits > most and (mines := next(filter(None, endings), None)):
                most, best = splits, (first, mines)
            if most == self.case_splits:
                break
        return best

    def _plain_field(self, rng: Rng) -> tuple[int, int]:
        for _ in self.attempts(20_000):
            first = rng.below(self.size**2)
            mines = cleared(first_layout(rng, self.size, self.mines, first), rng)
            if mines and self._starts_well(first, mines):
                return first, mines
        raise AssertionError("attempts() raises when it runs out")

    def _starts_well(self, first: int, mines: int) -> bool:
        field = self._field(1 << first, mines)
        opened = field.opened([])
        others = (place for place, count in field.counts.items() if not count and place not in opened)
        if self.size <= _SMALL and any(len(replace(field, first=at).opened([])) >= len(opened) for at in others):
            return False
        return len(field.counts) - len(opened) > 2

    def _easy_share(self, start: int, mines: int, hidden: int) -> float:
        """Of the hidden safe cells, those that need no overlapping numbers. It is 0 where that is all of them."""
        sweep = Sweep(self.size)
        sweep.open(start, mines)
        return 0.0 if sweep.clear(mines, "nested numbers") else 1 - (sweep.unknown & ~mines).bit_count() / hidden

    def _field(self, start: int, mines: int) -> MinesweeperGameChecker:
        first, *others = self._places(start)
        return MinesweeperGameChecker(self.size, self._places(mines), first, 1, also_open=tuple(others))

    def _places(self, cells: int) -> list[tuple[int, int]]:
        return [(cell // self.size + 1, cell % self.size + 1) for cell in reversed(cells_in(cells))]
