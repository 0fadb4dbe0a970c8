"""The rules of Hitori, for its generator and its cheap strategies."""

from collections.abc import Iterator, Mapping
from itertools import combinations, pairwise

from rlvr_generators.grids.lattice import Lattice
from rlvr_generators.grids.puzzle import HINTS, Limit, Puzzle
from rlvr_generators.strategies.grids.connection import connection
from rlvr_generators.uniqueness import Rules


class HitoriPuzzle(Puzzle):
    kinds = (HINTS, "that unshaded cells connect", "that shaded cells may not touch", "the rows", "the columns")
    mild_kinds = kinds[:2]
    promise_name = "number of repeats"

    def __init__(self, grid: Lattice, numbers: Mapping[int, int]) -> None:
        super().__init__(grid)
        self.numbers = numbers
        self.twins: dict[int, list[int]] = {cell: [] for cell in grid.cells}
        for line in grid.lines:
            for one, other in combinations(line, 2):
                if numbers[one] == numbers[other]:
                    self.twins[one].append(other)
                    self.twins[other].append(one)

    def limits(self, ignored: str = "") -> Iterator[Limit]:
        width = self.grid.width
        for cell, twins in self.twins.items():
            for twin in twins:
                if twin > cell and ignored != ("the rows" if twin - cell < width else "the columns"):
                    yield [-cell, -twin], 1
            if ignored != "that shaded cells may not touch":
                yield from (([cell, near], 1) for near in self.grid.sides[cell] if near > cell)
        if ignored:  # A player who overlooks a rule still shades no cell without cause.
            yield from self._no_needless_shading()

    def encode(self, rules: Rules, ignored: str) -> None:
        if ignored != "that unshaded cells connect":
            self.grid.keep_connected(rules, -1)

    def deduce(self, marked: int, blank: int) -> tuple[int, int]:
        needed, out_of_reach = connection(self.grid, blank, marked)
        return out_of_reach, needed

    def habits(self) -> Iterator[Limit]:
        """A cell between twins is unshaded, and a pair of twins shades the rest of its number in the line."""
        yield from self._no_needless_shading()
        numbers = self.numbers
        for line in self.grid.lines:
            for before, cell, after in zip(line, line[1:], line[2:], strict=False):
                if numbers[before] == numbers[after]:
                    yield [cell], 0
            for one, other in pairwise(line):
                if numbers[one] == numbers[other]:
                    yield [-twin for twin in self.twins[one] if twin != other and twin in line], 0

    def promise(self, marked: int, blank: int) -> dict[int, float]:
        return {cell: len([twin for twin in twins if not marked >> twin & 1]) for cell, twins in self.twins.items()}

    def _no_needless_shading(self) -> Iterator[Limit]:
        return (([cell, *twins], len(twins)) for cell, twins in self.twins.items())
