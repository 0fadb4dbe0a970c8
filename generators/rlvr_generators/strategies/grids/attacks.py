"""Pieces that may not attack each other, as stars and queens may not."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from operator import and_

from rlvr_generators.grids.lattice import cells_in, mask_of


def attack_masks(cliques: Iterable[Sequence[int]]) -> dict[int, int]:
    """For each cell, those that it attacks. The cells of a clique attack each other."""
    attacked_from: dict[int, int] = defaultdict(int)
    for clique in cliques:
        mask = mask_of(clique)
        for cell in clique:
            attacked_from[cell] |= mask ^ 1 << cell
    return attacked_from


class Attacks:
    """Each of the `groups`, which are masks, needs a piece."""

    def __init__(self, groups: Sequence[int], attacked_from: Mapping[int, int]) -> None:
        self.groups, self.attacked_from = groups, attacked_from
        self._common: dict[int, int] = {}

    def always_attacked(self, marked: int, blank: int) -> int:
        """The cells that are attacked from every place which some group has left."""
        barred, not_blank = 0, ~blank
        for group in self.groups:
            if not group & marked and (places := group & not_blank):
                if places not in self._common:
                    self._common[places] = reduce(and_, map(self.attacked_from.__getitem__, cells_in(places)))
                barred |= self._common[places]
        return barred
