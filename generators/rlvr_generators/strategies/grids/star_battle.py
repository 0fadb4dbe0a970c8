"""The rules of Star Battle, for its generator and its cheap strategies."""

from collections.abc import Iterator
from functools import cached_property

from rlvr_generators.grids.lattice import mask_of
from rlvr_generators.grids.puzzle import Limit, just
from rlvr_generators.grids.regions import RegionPuzzle
from rlvr_generators.strategies.grids.attacks import Attacks


class StarBattlePuzzle(RegionPuzzle):
    kinds = ("that stars may not touch", "the rows", "the columns", "the regions")

    def limits(self, ignored: str = "") -> Iterator[Limit]:
        yield self.closed, 0
        if ignored != "that stars may not touch":
            yield from ((block, 1) for block in self.grid.blocks)
        groups = {"the rows": self.grid.rows, "the columns": self.grid.columns, "the regions": self.regions}
        for kind in groups:
            if kind != ignored:
                for group in groups[kind]:
                    yield from just(group, 1)

    def deduce(self, marked: int, blank: int) -> tuple[int, int]:
        return 0, self._attacks.always_attacked(marked, blank)

    @cached_property
    def _attacks(self) -> Attacks:
        groups = [*self.grid.lines, *self.regions]
        return Attacks([mask_of(group) for group in groups], [*groups, *self.grid.blocks])
