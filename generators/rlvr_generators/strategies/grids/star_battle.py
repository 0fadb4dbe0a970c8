"""The rules of Star Battle, for its generator and its cheap strategies."""

from collections.abc import Iterator
from functools import cached_property
from itertools import combinations

from rlvr_generators.grids.lattice import mask_of
from rlvr_generators.grids.puzzle import Limit, just
from rlvr_generators.grids.regions import RegionPuzzle
from rlvr_generators.strategies.grids.attacks import Attacks, attack_masks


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
        undecided = self.grid.mask & ~(marked | blank)
        return 0, self._attacks.always_attacked(marked, blank) & ~blank or self._claimed(undecided)

    def _claimed(self, undecided: int) -> int:
        """Two regions that lie within two lines take those lines' stars, and the other way round."""
        rows, columns, regions = (
            [places for group in groups if (places := group & undecided)] for groups in self._group_masks
        )
        barred = 0
        for inner, outer in ((regions, rows), (regions, columns), (rows, regions), (columns, regions)):
            met = [(places, [group for group in outer if group & places]) for places in inner]
            for (one, its), (other, others) in combinations([entry for entry in met if len(entry[1]) <= 2], 2):
                if len(both := {*its, *others}) == 2:
                    barred |= sum(both) & ~(one | other)
        return barred

    @cached_property
    def _group_masks(self) -> list[list[int]]:
        return [[mask_of(group) for group in groups] for groups in (self.grid.rows, self.grid.columns, self.regions)]

    @cached_property
    def _attacks(self) -> Attacks:
        groups = [*self.grid.lines, *self.regions]
        return Attacks([mask_of(group) for group in groups], attack_masks([*groups, *self.grid.blocks]))
