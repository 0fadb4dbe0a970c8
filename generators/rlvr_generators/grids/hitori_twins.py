"""Choose the number that each shaded cell of a Hitori repeats, so that the cells' leads run in deep rings."""

from rlvr_generators.grids.hitori_rings import Ring, Shading
from rlvr_generators.grids.lattice import cells_in, mask_of
from rlvr_generators.rng import Rng

_PLAIN = 10
"""The leak of a pattern that a practised player sees at once."""


class Twins:
    def __init__(self, shading: Shading, numbers: dict[int, int]) -> None:
        self._shading, self._grid, self._numbers = shading, shading.grid, numbers
        self._twin_of: dict[int, int] = {}
        self._used = [
            mask_of(numbers[cell] for cell in line if cell not in shading.shaded) for line in self._grid.lines
        ]

    def number_all(self, rng: Rng) -> None:
        # In a Latin square, a number that two lines lack gives away where they cross.
        for cell in rng.shuffled(cells_in(self._shading.white)):
            self._renumbered(cell, rng)
        for ring in rng.shuffled(self._shading.short_rings):
            if self._twin_of.keys().isdisjoint(ring):
                self._plant(ring, rng)
        # Each lead is followed at once, since a long chain has many ways to close.
        for start in rng.shuffled(sorted(self._shading.shaded)):
            cell = start
            while cell not in self._twin_of:
                twin = self._best_twin(cell, rng)
                self._pair(cell, twin)
                cell = (self._shading.leads[twin] or [cell])[0]

    def _pair(self, cell: int, twin: int) -> None:
        self._twin_of[cell], self._numbers[cell] = twin, self._numbers[twin]
        for line in self._lines_of(cell):
            self._used[line] |= 1 << self._numbers[cell]

    def _plant(self, ring: Ring, rng: Rng) -> None:
        """Other cells in the ring's lines give up the twins' numbers. Nothing is planted if one cannot."""
        numbers, fixed = self._numbers, {*self._twin_of, *self._twin_of.values(), *ring.values()}
        for cell, twin in ring.items():
            row, column = (self._grid.lines[line] for line in self._lines_of(cell))
            for other in row + column:
                if other == twin or numbers[other] != numbers[twin]:
                    continue
                if other in fixed or (other not in self._shading.shaded and not self._renumbered(other, rng)):
                    return
        for cell, twin in ring.items():
            self._pair(cell, twin)

    def _renumbered(self, cell: int, rng: Rng) -> bool:
        """Give an unshaded cell another number, if there is one that both its lines lack."""
        row, column = self._lines_of(cell)
        every_number = (2 << self._grid.width) - 2
        if free := cells_in(every_number & ~(self._used[row] | self._used[column])):
            old, self._numbers[cell] = self._numbers[cell], rng.choice(free)
            for line in (row, column):
                self._used[line] ^= 1 << old | 1 << self._numbers[cell]
        return bool(free)

    def _lines_of(self, cell: int) -> tuple[int, int]:
        row, column = divmod(cell - 1, self._grid.width)
        return row, self._grid.height + column

    def _best_twin(self, cell: int, rng: Rng) -> int:
        shading, numbers = self._shading, self._numbers
        leaks, twins = [0.0] * (self._grid.width + 1), {}
        for line in self._lines_of(cell):
            for other in self._grid.lines[line]:
                if other in self._twin_of:  # Three of a kind in a line give themselves away.
                    leaks[numbers[other]] += _PLAIN
                elif other not in shading.shaded:
                    leads = len(shading.leads[other]) or 1
                    leaks[numbers[other]] += _PLAIN if shading.is_sandwich(cell, other) else leads
                    twins[numbers[other]] = other
        taken = set(self._twin_of.values())
        for number, twin in twins.items():
            if leaks[number] == 1:
                leaks[number] += self._ring_leak(cell, twin) + (twin in taken)
                # Twins side by side are more crowded than their shaded cells.
                leaks[number] += 0.4 * len(taken.intersection(self._grid.sides[twin]))
        return twins[min(rng.shuffled(twins), key=leaks.__getitem__)]

    def _ring_leak(self, cell: int, twin: int) -> float:
        """Negative if this twin closes a deep ring, and high if it closes any other."""
        ring = {cell: twin}
        while (leads := self._shading.leads[twin]) != [cell]:
            if len(leads) != 1 or leads[0] in ring or leads[0] not in self._twin_of:
                return 0.5 if len(ring) > 1 else 0  # Joining an older chain makes no new ring.
            twin = ring[leads[0]] = self._twin_of[leads[0]]
        return -1 if self._shading.is_deep(ring) else _PLAIN
