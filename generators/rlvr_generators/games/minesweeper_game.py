"""Minesweeper, played in turns."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice
from statistics import fmean
from typing import Any

from rlvr_generators.games.sweeping import Insight, Risk, Sweep, cleared, first_layout, with_a_case_split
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

_MOST_FIELDS, _CELLS_LAID = 50, 2_500
"""Limits on the fields that are tried against the guessers."""
_SMALL = 6
"""Up to this size, the same mines are drawn again and again."""
_STARTS_TRIED_FOR_A_SPLIT, _USES_OF_A_SPLIT = 120, 12
_GUESSERS: list[tuple[Insight, Risk]] = [
    ("nested numbers", min),
    ("nested numbers", fmean),
    ("one number", fmean),
    ("nested numbers", max),
    ("nested numbers", min),
    ("one number", max),
]


@dataclass(frozen=True)
class MinesweeperGame(Task):
    """Open every safe cell of a minefield. Some cell can always be proved safe, so no guess is needed."""

    revision = 2
    deliberate_distractors = "the total of mines, which the game always shows, and no proof needs"
    example = "(row, column), ..."
    measure_name = "safe cells that start hidden"
    partial_credit = "the share of the safe cells that were opened, above what easy steps open, unless a mine was"
    levels = LevelTable(
        size=(5, 6, 7, 7, 8, 11, 12, 13, 14, 16),
        mines=(3, 5, 7, 10, 14, 30, 36, 42, 49, 62),
        guessers=(0, 0, 0, 1, 2, 12, 12, 12, 12, 12),
        case_split=lambda level: level >= 5,
    )

    size: int = knob("rows and columns", low=4, high=24)
    mines: int = knob("mines", low=2, high=90)
    max_turns: int | None = knob(
        "turns allowed; unset, one for each hidden safe cell", low=1, high=10_000, default=None
    )
    guessers: int = knob("players who should lose by guessing when easy steps run out", low=0, high=20, default=0)
    case_split: bool = knob("at some point no two numbers prove anything, if the field allows", default=False)

    def implied_knobs(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """A sparser field seldom allows a case split, and the search for one would be long."""
        return {"case_split": False} if given.keys() & {"size", "mines"} else {}

    def validate(self) -> None:
        if self.mines > self.size**2 // 4:
            raise ValueError(f"mines must be at most {self.size**2 // 4} for size {self.size}")

    def strategies(self) -> Sequence[Strategy]:
        return strategies(self.size)

    def invariant(self, identity: Any) -> object:
        """It is what the prompt shows. Small fields always start at their widest opening, so they are merged too."""
        size, mines, first = identity
        field = MinesweeperGameChecker(size, [tuple(mine) for mine in mines], tuple(first), 1)
        return least_picture("".join(field.view(field.opened([])).split()))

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
        """The first cell and the mines, of the first field that defeats all the guessers, or else the most."""
        guessers, tried = list(islice(cycle(_GUESSERS), self.guessers)), []
        for first, mines in islice(self._fields(rng), min(_MOST_FIELDS, _CELLS_LAID // self.size**2)):
            wins = (guessing_wins(self.size, first, mines, *guesser, rng) for guesser in guessers)
            defeated = next((number for number, won in enumerate(wins) if won), self.guessers)
            tried.append((defeated, first, mines))
            if defeated == self.guessers:
                break
        return max(tried)[1:]

    def _fields(self, rng: Rng) -> Iterator[tuple[int, int]]:
        """They have no case split only if none is asked for, or none is found."""
        found_one = False
        for attempt in range(_STARTS_TRIED_FOR_A_SPLIT if self.case_split else 0):
            if found_one and attempt > _STARTS_TRIED_FOR_A_SPLIT // 3:
                break
            first = rng.below(self.size**2)
            if split := with_a_case_split(first_layout(rng, self.size, self.mines, first), rng):
                for _ in range(_USES_OF_A_SPLIT):
                    if mines := cleared(split.laid_again(rng), rng):
                        found_one = True
                        yield first, mines
        if not found_one:
            yield from self._plain_fields(rng)

    def _plain_fields(self, rng: Rng) -> Iterator[tuple[int, int]]:
        for _ in self.attempts(20_000):
            first = rng.below(self.size**2)
            mines = cleared(first_layout(rng, self.size, self.mines, first), rng)
            if mines and self._starts_well(first, mines):
                yield first, mines

    def _starts_well(self, first: int, mines: int) -> bool:
        field = MinesweeperGameChecker(self.size, self._places(mines), self._places(1 << first)[0], 1)
        opened = field.opened([])
        others = (place for place, count in field.counts.items() if not count and place not in opened)
        if self.size <= _SMALL and any(len(replace(field, first=at).opened([])) >= len(opened) for at in others):
            return False
        return len(field.counts) - len(opened) > 2

    def _easy_share(self, first: int, mines: int, hidden: int) -> float:
        """Of the hidden safe cells, those that need no overlapping numbers. It is 0 where that is all of them."""
        sweep = Sweep(self.size)
        sweep.open(1 << first, mines)
        return 0.0 if sweep.clear(mines, "nested numbers") else 1 - (sweep.unknown & ~mines).bit_count() / hidden

    def _places(self, cells: int) -> list[tuple[int, int]]:
        return [(cell // self.size + 1, cell % self.size + 1) for cell in reversed(cells_in(cells))]
