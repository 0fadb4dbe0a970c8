"""How strongly a puzzle's counts, each taken alone, favour marking each cell."""

from collections.abc import Sequence
from functools import cache
from math import comb

from rlvr_generators.grids.lattice import cells_in


class Pull:
    """Follows a player's state, and weighs again only the limits whose literals have changed."""

    def __init__(self, limits_on: Sequence[Sequence[tuple[int, int]]]) -> None:
        self._limits_on, self._shift = limits_on, len(limits_on) // 2
        self._weighed: dict[tuple[int, int], tuple[list[int], int]] = {}
        self._against = [0] * len(limits_on)
        self._free = self._state = 0

    def on(self, cells: Sequence[int], state: int, free: int) -> dict[int, int]:
        """`free` has a bit for each literal that is undecided."""
        against, changed = self._against, cells_in(free ^ self._free | state ^ self._state)
        self._free, self._state = free, state
        for limit in {limit for place in changed for limit in self._limits_on[place]}:
            places, weight = self._weighed.pop(limit, ((), 0))
            for place in places:
                against[place] -= weight
            mask, most = limit
            if weight := _weight((mask & free).bit_count(), most - (mask & state).bit_count()):
                self._weighed[limit] = places, _ = cells_in(mask & free), weight
                for place in places:
                    against[place] += weight
        return {cell: against[self._shift + cell] - against[cell] for cell in cells}


@cache
def _weight(literals: int, most: int) -> int:
    """The odds against one literal, if at most so many hold, in eighths of a bit. Floats would differ by machine."""
    if not 0 < most < literals:
        return 0
    ways_with_it = sum(comb(literals - 1, count) for count in range(most))
    ways_without = ways_with_it + comb(literals - 1, most)
    return (ways_without**8 // ways_with_it**8).bit_length() - 1
