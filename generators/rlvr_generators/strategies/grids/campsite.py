"""The rules of Campsite, for its generator and its cheap strategies."""

from collections.abc import Collection, Iterator, Sequence

from rlvr_generators.grids.lattice import Lattice
from rlvr_generators.grids.puzzle import HINTS, Limit, Puzzle, just


class CampsitePuzzle(Puzzle):
    kinds = (HINTS, "that tents may not touch", "the pairing", "the row counts", "the column counts", "the trees")
    mild_kinds = kinds[:-1]
    promise_name = "counts in its lines"

    def __init__(self, grid: Lattice, trees: Collection[int], counts: Sequence[int]) -> None:
        super().__init__(grid)
        self.trees, self.counts = sorted(trees), counts
        self.claims = [(tree, spot) for tree in self.trees for spot in grid.sides[tree] if spot not in trees]
        self.variables += len(self.claims)

    def limits(self, ignored: str = "") -> Iterator[Limit]:
        grid = self.grid
        spots = set(grid.cells).difference(self.trees)
        if ignored != "the trees":
            spots = {spot for _, spot in self.claims}
        if ignored not in ("the trees", "the pairing"):
            choices = {tree: list[int]() for tree in self.trees} | {spot: [-spot] for _, spot in self.claims}
            for variable, (tree, spot) in enumerate(self.claims, len(grid.cells) + 1):
                choices[tree].append(variable)
                choices[spot].append(variable)
            for literals in choices.values():
                yield from just(literals, 1)
        yield [cell for cell in grid.cells if cell not in spots], 0
        if ignored != "that tents may not touch":
            for block in grid.blocks:
                if len(close := [cell for cell in block if cell in spots]) > 1:
                    yield close, 1
        for number, (line, count) in enumerate(zip(grid.lines, self.counts, strict=True)):
            if ignored != ("the row counts" if number < grid.height else "the column counts"):
                yield from just([cell for cell in line if cell in spots], count)

    def promise(self, marked: int, blank: int) -> dict[int, float]:
        odds = dict.fromkeys(self.grid.cells, 1.0)
        for line, mask, count in zip(self.grid.lines, self.grid.line_masks, self.counts, strict=True):
            share = (count - (mask & marked).bit_count()) / max(1, (mask & ~(marked | blank)).bit_count())
            for cell in line:
                odds[cell] *= share
        return odds
