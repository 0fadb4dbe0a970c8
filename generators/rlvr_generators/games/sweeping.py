"""Deduce where the mines are, and lay minefields that deduction can clear.

Cells are numbered along the rows from 0, and a set of cells is an integer with one bit each.
"""

from collections.abc import Iterator
from copy import copy
from functools import cache
from typing import Literal

from rlvr_generators.planning.pushing import bits, cells_in
from rlvr_generators.rng import Rng

Insight = Literal["one number", "nested numbers", "overlapping numbers"]
"""The hardest step that a player can take."""


class Sweep:
    """What a player knows."""

    def __init__(self, size: int) -> None:
        self.size, self.around = size, neighbourhoods(size)
        self.unknown, self.flagged = (1 << size**2) - 1, 0
        self.clues: dict[int, int] = {}
        """For each open cell beside an unknown one, its number."""

    def see(self, cell: int, number: int) -> None:
        self.unknown &= ~(1 << cell)
        self.clues[cell] = number

    def open(self, cells: int, mines: int) -> None:
        for cell in cells_in(cells):
            self.see(cell, (self.around[cell] & mines).bit_count())

    def groups(self) -> dict[int, int]:
        """The unknown cells around each number, and how many of them are mines."""
        around, unknown, flagged = self.around, self.unknown, self.flagged
        self.clues = {cell: number for cell, number in self.clues.items() if around[cell] & unknown}
        return {around[at] & unknown: number - (around[at] & flagged).bit_count() for at, number in self.clues.items()}

    def deduce(self, insight: Insight) -> int:
        """Flag mines until some cells are proved safe, and return those. It is 0 if the player is stuck."""
        while True:
            groups, safe, mines = self.groups(), 0, 0
            for cells, left in groups.items():
                if not left:
                    safe |= cells
                elif left == cells.bit_count():
                    mines |= cells
            if not safe and not mines and insight != "one number":
                safe, mines = _from_pairs(groups, insight)
            self.unknown, self.flagged = self.unknown & ~mines, self.flagged | mines
            if safe or not mines:
                return safe

    def clear(self, mines: int, insight: Insight) -> bool:
        """Open all that can be proved safe, and say whether that wins."""
        while safe := self.deduce(insight):
            self.open(safe, mines)
        return not self.unknown & ~mines


def _from_pairs(groups: dict[int, int], insight: Insight) -> tuple[int, int]:
    safe = mines = 0
    for one, more in groups.items():
        for other in [other for other in groups if other & one]:
            extra, rest = one & ~other, other & ~one
            if more - groups[other] == extra.bit_count() and not (insight == "nested numbers" and extra and rest):
                safe, mines = safe | rest, mines | extra
    return safe, mines


def clearable_fields(rng: Rng, size: int, count: int, first: int) -> Iterator[int]:
    """Mines that deduction can clear from the first cell, if any are found.

    When the player is stuck, the last rounds are taken back, and the mines that no number had yet told of are laid
    again. All that was deduced before still holds.
    """
    sweep, untold = Sweep(size), (1 << size**2) - 1 & ~(1 << first | neighbourhoods(size)[first])
    mines = bits(rng.sample(cells_in(untold), count))
    history, safe, setback, furthest = [], 1 << first, 0, 0
    for _ in range(size**2 // 3):
        while safe:
            history.append((copy(sweep), safe, untold))
            sweep.clues = sweep.clues.copy()
            sweep.open(safe, mines)
            for cell in cells_in(safe):
                untold &= ~sweep.around[cell]
            safe = sweep.deduce("overlapping numbers")
        if not sweep.unknown & ~mines:
            yield mines
            return
        setback, furthest = (1, len(history)) if len(history) > furthest else (setback + 1, furthest)
        # It goes back 2, 4, 2, 8, 2, 4, 2, 16... rounds, since most dead ends are shallow.
        kept = max(0, len(history) - 1 - 2 * (setback & -setback))
        sweep, safe, untold = history[kept]
        del history[kept:]
        mines = mines & ~untold | bits(rng.sample(cells_in(untold), (mines & untold).bit_count()))


@cache
def neighbourhoods(size: int) -> list[int]:
    lines = [range(max(0, at - 1), min(size, at + 2)) for at in range(size)]
    blocks = (bits(row * size + column for row in rows for column in columns) for rows in lines for columns in lines)
    return [block ^ 1 << cell for cell, block in enumerate(blocks)]
