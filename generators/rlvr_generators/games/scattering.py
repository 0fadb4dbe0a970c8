"""Start a minefield from scattered numbers, among which only a case split finds a safe cell.

Sets of cells are integers, as in `sweeping`.
"""

from collections.abc import Collection, Iterator
from functools import reduce
from itertools import combinations
from operator import or_

from rlvr_generators.games.sweeping import Layout, Sweep, cleared, followed_up, neighbourhoods, worth_supposing
from rlvr_generators.planning.pushing import bits, cells_in
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.games.mine_risks import by_beliefs, by_last_mines, by_scaling
from rlvr_generators.strategies.grids.mine_sums import eliminated, eliminated_backwards, forced
from rlvr_verifiers.rules.games.mine_proofs import may_be_mined

SIDE = 7
"""Of the square that holds the numbers. In a wider one, the check for a guess runs out of steps too often."""
_MOST_PROVED = 2


def scattered_field(rng: Rng, size: int, count: int) -> tuple[int, int] | None:
    """The cells that start open, and the mines, of a game that needs no guess. None if this try finds none."""
    mines = bits(rng.sample(range(size**2), count))
    for start in _needing_a_split(rng, size, mines):
        groups, solver = start.groups(), start.copy()
        layout = Layout(solver, mines, solver.deduce("case splits"), start.unknown & ~reduce(or_, groups))
        if (
            0 < layout.safe.bit_count() <= _MOST_PROVED
            and (decoys := _decoys(groups, layout.safe, rng))
            and not any(forced(groups, [eliminated, eliminated_backwards]))
            and _proves_little_else(start, layout, decoys)
            and (final := cleared(layout, rng, "case splits"))
        ):
            return (1 << size**2) - 1 & ~start.unknown, final
    return None


def _needing_a_split(rng: Rng, size: int, mines: int) -> Iterator[Sweep]:
    """Open a square's safe cells one by one, and close again each from which anything follows.

    It yields the positions in which that takes more than three numbers.
    """
    top, left = rng.between(0, size - SIDE), rng.between(0, size - SIDE)
    square = bits((top + row) * size + left + column for row in range(SIDE) for column in range(SIDE))
    around, opened = neighbourhoods(size), 0
    known: dict[int, int] = {}
    for cell in rng.shuffled(cells_in(square & ~mines)):
        groups = {cells & ~(1 << cell): count for cells, count in known.items()}
        groups[around[cell] & ~opened] = (around[cell] & mines).bit_count()
        changed = groups.keys() - known.keys()
        if _two_numbers_tell(groups, changed):
            continue
        if not _a_case_breaks(groups, reduce(or_, changed, 0), mines):
            opened, known = opened | 1 << cell, groups
        elif not _three_numbers_tell(groups):
            start = Sweep(size)
            start.open(opened | 1 << cell, mines)
            yield start


def _a_case_breaks(groups: dict[int, int], cells: int, mines: int) -> bool:
    """Whether supposing the wrong thing of one of these cells breaks a number."""
    last_mine, last_safe = worth_supposing(groups)
    return any(not followed_up(groups, 0, 1 << cell) for cell in cells_in(cells & last_mine & ~mines)) or any(
        not followed_up(groups, 1 << cell, 0) for cell in cells_in(cells & last_safe & mines)
    )


def _two_numbers_tell(groups: dict[int, int], changed: Collection[int]) -> bool:
    return any(groups[one] in (0, one.bit_count()) for one in changed) or any(
        groups[one] - groups[other] in ((one & ~other).bit_count(), -(other & ~one).bit_count())
        for one in changed
        for other in groups
        if other & one and other != one
    )


def _three_numbers_tell(groups: dict[int, int]) -> bool:
    """Whether some number, less two that overlap it, leaves no room for a cell to be either safe or a mine."""
    for middle, count in reversed(groups.items()):
        near = [(cells, mines) for cells, mines in groups.items() if cells & middle and cells != middle]
        for (one, in_one), (other, in_other) in combinations(near, 2):
            total, most = count - in_one - in_other, (middle & ~(one | other)).bit_count()
            least = middle.bit_count() - one.bit_count() - other.bit_count() - most
            heaviest = 2 if one & other & ~middle else bool(most or least)
            if most - total < heaviest or total - least < heaviest:
                return True
    return False


def _decoys(groups: dict[int, int], safe: int, rng: Rng) -> int:
    """The first few cells of each ranking, or 0 if one of the safe cells is among them.

    How many is drawn, so that no later rank gives a safe cell away.
    """
    cells = 0
    for ranking, most in ((by_last_mines, 1), (by_beliefs, 2), (by_scaling, 3)):
        risks = ranking(groups)
        cells |= bits(sorted(rng.shuffled(risks), key=risks.__getitem__)[: rng.between(1, most)])
        if cells & safe:
            return 0
    return cells


def _proves_little_else(start: Sweep, layout: Layout, decoys: int) -> bool:
    """A full search proves more than a case split does. It must prove no decoy safe, and few cells in all."""
    groups, proved = list(start.groups()), layout.safe
    for cell in cells_in(start.unknown & ~(layout.untold | layout.mines | layout.safe)):
        if not may_be_mined(1 << cell, layout.mines, groups, start.unknown):
            proved |= 1 << cell
            if proved & decoys or proved.bit_count() > _MOST_PROVED:
                return False
    return True
