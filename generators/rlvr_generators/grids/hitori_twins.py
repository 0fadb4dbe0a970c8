"""Choose the number that each shaded cell of a Hitori repeats, so that finding the cells takes case splits.

A shaded cell is found once its twin is known to be unshaded, which follows from a shaded cell beside the twin. If each
twin has just one such neighbour, these leads run in rings. No ring can be entered without trying out one of its cells.
"""

from rlvr_generators.grids.lattice import Lattice, mask_of
from rlvr_generators.rng import Rng

_PLAIN = 10
"""The leak of a pattern that a practised player sees at once."""


class Twins:
    def __init__(self, grid: Lattice, numbers: dict[int, int], shaded: set[int]) -> None:
        self._grid, self._numbers, self._shaded = grid, numbers, shaded
        self._white = grid.mask ^ mask_of(shaded)
        self._leads = {cell: [near for near in grid.sides[cell] if near in shaded] for cell in grid.cells}
        self._twin_of: dict[int, int] = {}

    def number_all(self, rng: Rng) -> None:
        """Follow each lead at once, since a long chain has many ways to close."""
        for start in rng.shuffled(sorted(self._shaded)):
            cell = start
            while cell not in self._twin_of:
                self._twin_of[cell] = twin = self._best_twin(cell, rng)
                self._numbers[cell] = self._numbers[twin]
                cell = (self._leads[twin] or [cell])[0]

    def _best_twin(self, cell: int, rng: Rng) -> int:
        grid, numbers = self._grid, self._numbers
        row, column = grid.place(cell)
        leaks, twins = [0.0] * (grid.width + 1), {}
        for line, step in ((grid.rows[row - 1], 1), (grid.columns[column - 1], grid.width)):
            for other in line:
                if other in self._twin_of:  # Three of a kind in a line give themselves away.
                    leaks[numbers[other]] += _PLAIN
                elif other not in self._shaded:
                    is_sandwich = abs(other - cell) == 2 * step
                    leaks[numbers[other]] += _PLAIN if is_sandwich else max(1, len(self._leads[other]))
                    twins[numbers[other]] = other
        for number, twin in twins.items():
            if leaks[number] == 1:
                leaks[number] += self._ring_leak(cell, twin) + (twin in self._twin_of.values())
        return twins[min(rng.shuffled(twins), key=leaks.__getitem__)]

    def _ring_leak(self, cell: int, twin: int) -> float:
        """Negative if this twin closes a ring that needs a case split, and high if it closes any other."""
        grid, ring, twins = self._grid, [cell], [twin]
        while self._leads[twins[-1]] != [cell]:
            leads = self._leads[twins[-1]]
            if len(leads) != 1 or leads[0] in ring or leads[0] not in self._twin_of:
                return 0.5 if len(ring) > 1 else 0  # Joining an older chain makes no new ring.
            ring.append(leads[0])
            twins.append(self._twin_of[leads[0]])
        passable, twin_mask = self._white | mask_of(ring), mask_of(set(twins))
        swap_fits = self._is_connected(passable ^ twin_mask) and not any(
            near in twins for twin in twins for near in grid.sides[twin]
        )
        has_cut = not all(self._is_connected(passable ^ 1 << twin) for twin in twins)
        return _PLAIN if swap_fits or has_cut else -1

    def _is_connected(self, mask: int) -> bool:
        return self._grid.first_part(mask) == mask
