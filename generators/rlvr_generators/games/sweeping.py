"""Deduce where the mines are, and lay minefields that deduction can clear.

Cells are numbered along the rows from 0, and a set of cells is an integer with one bit each.
"""

from functools import cache, lru_cache, reduce
from operator import itemgetter, or_
from typing import Literal, NamedTuple

from rlvr_generators.planning.pushing import bits, cells_in
from rlvr_generators.rng import Rng

Insight = Literal["one number", "nested numbers", "overlapping numbers", "case splits"]
"""The hardest step that a player can take."""
_LAYOUTS_TRIED_FOR_A_SPLIT, _CELLS_TOLD_BEFORE_A_SPLIT = 60, 40
_SEARCHES_FOR_A_SPLIT = 3
_RING_AROUND_A_LONE_ZERO = 16
"""The case splits that come so early are few, and could be learned by heart."""


class Sweep:
    """What a player knows."""

    def __init__(self, size: int) -> None:
        self.size, self.around = size, neighbourhoods(size)
        self.unknown, self.flagged = (1 << size**2) - 1, 0
        self.clues: dict[int, int] = {}
        """For each open cell beside an unknown one, its number."""

    def copy(self) -> "Sweep":
        other = Sweep(self.size)
        other.unknown, other.flagged, other.clues = self.unknown, self.flagged, self.clues.copy()
        return other

    def see(self, cell: int, number: int) -> None:
        self.unknown &= ~(1 << cell)
        self.clues[cell] = number

    def flag(self, mines: int) -> None:
        self.unknown, self.flagged = self.unknown & ~mines, self.flagged | mines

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
            if not safe and not mines and insight == "case splits":
                safe, mines = _from_case_splits(groups)
            self.flag(mines)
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


def _from_case_splits(groups: dict[int, int]) -> tuple[int, int]:
    """The cells that are safe, and those that are mines, because the opposite leads to a broken number."""
    safe = mines = 0
    last_mine, last_safe = worth_supposing(groups)
    may_be_mined, may_be_safe = ~last_mine, ~last_safe
    for cell in [1 << cell for cell in cells_in(last_mine | last_safe)]:
        # What follows from a case that breaks no number breaks none either, so it need not be tried.
        as_mine = (0, 0) if cell & may_be_mined else followed_up(groups, 0, cell)
        as_safe = (0, 0) if cell & may_be_safe else followed_up(groups, cell, 0)
        if as_mine is None:
            safe |= cell
        elif as_safe is None:
            mines |= cell
        else:
            may_be_safe |= as_mine[0] | as_safe[0]
            may_be_mined |= as_mine[1] | as_safe[1]
    return safe, mines


def worth_supposing(groups: dict[int, int]) -> tuple[int, int]:
    """The cells that could be the last mine of a number, and those that could be its last safe cell."""
    return (
        reduce(or_, [cells for cells, left in groups.items() if left == 1], 0),
        reduce(or_, [cells for cells, left in groups.items() if left == cells.bit_count() - 1], 0),
    )


def followed_up(groups: dict[int, int], safe: int, mines: int) -> tuple[int, int] | None:
    """The safe cells and the mines that follow from supposing these, one number at a time. None if a number breaks."""
    fresh = safe | mines
    while fresh:
        known = safe | mines
        for cells in [cells for cells in groups if cells & fresh]:
            rest, left = cells & ~(safe | mines), groups[cells] - (cells & mines).bit_count()
            if not 0 <= left <= rest.bit_count():
                return None
            if not left:
                safe |= rest
            elif left == rest.bit_count():
                mines |= rest
        fresh = (safe | mines) & ~known
    return safe, mines


class Layout(NamedTuple):
    """A game under way. The mines that no number has yet told of can be laid again, and all deductions still hold."""

    sweep: Sweep
    mines: int
    safe: int
    """The cells that are proved safe, and about to be opened."""
    untold: int

    def laid_again(self, rng: Rng) -> "Layout":
        moved = bits(rng.sample(_cells_of(self.untold), (self.mines & self.untold).bit_count()))
        return self._replace(mines=self.mines & ~self.untold | moved)

    def after_a_round(self, insight: Insight) -> "Layout":
        sweep, untold = self.sweep.copy(), self.untold
        sweep.open(self.safe, self.mines)
        for cell in cells_in(self.safe):
            untold &= ~sweep.around[cell]
        return Layout(sweep, self.mines, sweep.deduce(insight), untold)


def first_layout(rng: Rng, size: int, count: int, first: int) -> Layout:
    untold = (1 << size**2) - 1 & ~(1 << first | neighbourhoods(size)[first])
    return Layout(Sweep(size), bits(rng.sample(cells_in(untold), count)), 1 << first, untold)


def with_case_splits(start: Layout, count: int, rng: Rng) -> tuple[int, Layout]:
    """Lay the untold mines again until a game stops `count` times for a case split. It gives the most stops found."""
    best, path = (0, start), [start]
    for _ in range(_SEARCHES_FOR_A_SPLIT * count):
        if layout := _next_split(path[-1], len(path) == 1, rng):
            path.append(layout)
            best = max(best, (len(path) - 1, layout), key=itemgetter(0))
            if len(path) > count:
                break
        elif len(path) > 1:
            path.pop()
    return best


def _next_split(start: Layout, is_first: bool, rng: Rng) -> Layout | None:
    """A game that gets stuck within a few rounds, unless a case is split."""
    for _ in range(_LAYOUTS_TRIED_FOR_A_SPLIT):
        layout = start.laid_again(rng)
        while layout.safe and (start.untold ^ layout.untold).bit_count() <= _CELLS_TOLD_BEFORE_A_SPLIT:
            layout = layout.after_a_round("overlapping numbers")
        if layout.safe or (is_first and (start.untold ^ layout.untold).bit_count() <= _RING_AROUND_A_LONE_ZERO):
            continue
        if safe := layout.sweep.deduce("case splits"):
            return layout._replace(safe=safe)
    return None


def cleared(layout: Layout, rng: Rng, insight: Insight = "overlapping numbers") -> int | None:
    """Mines that deduction can clear from here, if any are found. Where it sticks, the last rounds are taken back."""
    history, setback, furthest = [], 0, 0
    for _ in range(layout.sweep.size**2 // 3):
        while layout.safe:
            history.append(layout)
            layout = layout.after_a_round(insight)
        if not layout.sweep.unknown & ~layout.mines:
            return layout.mines
        setback, furthest = (1, len(history)) if len(history) > furthest else (setback + 1, furthest)
        # It goes back 2, 4, 2, 8, 2, 4, 2, 16... rounds, since most dead ends are shallow.
        kept = max(0, len(history) - 1 - 2 * (setback & -setback))
        layout = history[kept].laid_again(rng)
        del history[kept:]
    return None


_cells_of = lru_cache(64)(cells_in)


@cache
def neighbourhoods(size: int) -> list[int]:
    lines = [range(max(0, at - 1), min(size, at + 2)) for at in range(size)]
    blocks = (bits(row * size + column for row in rows for column in columns) for rows in lines for columns in lines)
    return [block ^ 1 << cell for cell, block in enumerate(blocks)]
