"""Choose the shaded cells of a Hitori, so that they can be numbered to need several case splits.

A shaded cell is found once its twin is known to be unshaded, which follows from a shaded cell beside the twin. If each
twin has just one such neighbour, these leads run in rings. No ring can be entered without trying out one of its cells.
"""

from collections import defaultdict
from functools import cached_property
from itertools import product

from rlvr_generators.grids.lattice import Lattice, mask_of
from rlvr_generators.rng import Rng

Ring = dict[int, int]
"""The twin of each of its shaded cells."""


class Shading:
    """No further cell can be shaded, so no second solution merely adds to this one."""

    def __init__(self, grid: Lattice, rng: Rng) -> None:
        self.grid, self.white, self.shaded = grid, grid.mask, set[int]()
        self.leads: dict[int, list[int]] = {cell: [] for cell in grid.cells}
        for cell in rng.shuffled(grid.cells):
            if not self.leads[cell] and grid.can_spare(self.white, cell):
                self.white ^= 1 << cell
                self.shaded.add(cell)
                for near in grid.sides[cell]:
                    self.leads[near].append(cell)

    @cached_property
    def short_rings(self) -> list[Ring]:
        """The deep rings of two cells. Each is a guess of its own to a player who never undoes one."""
        grid, links = self.grid, defaultdict[tuple[int, int], list[int]](list)
        for line in grid.lines:
            twins = [cell for cell in line if len(self.leads[cell]) == 1 and self._may_help_to_cut(cell)]
            for cell, twin in product(filter(self.shaded.__contains__, line), twins):
                if not self.is_sandwich(cell, twin):
                    links[cell, self.leads[twin][0]].append(twin)
        rings = (
            {one: twin, other: its_twin}
            for (one, other), twins in links.items()
            if one < other and (other, one) in links
            for twin, its_twin in product(twins, links[other, one])
        )
        return list(filter(self.is_deep, rings))

    def is_sandwich(self, cell: int, twin: int) -> bool:
        return abs(twin - cell) in (2, 2 * self.grid.width)

    def is_deep(self, ring: Ring) -> bool:
        """Whether any one of the twins could be shaded in place of the ring's cells, but not all of them."""
        grid, twins, passable = self.grid, set(ring.values()), self.white | mask_of(ring)
        swapped = passable ^ mask_of(twins)
        swap_fits = grid.first_part(swapped) == swapped and all(twins.isdisjoint(grid.sides[twin]) for twin in twins)
        return not swap_fits and all(grid.can_spare(passable, twin) for twin in twins)

    def _may_help_to_cut(self, twin: int) -> bool:
        """It must link two things, of the edge and the shaded cells at its corners. Its lead does not count."""
        around = self.grid.around[twin]
        return len(self.shaded.intersection(around)) - 1 + (len(around) < 8) >= 2
