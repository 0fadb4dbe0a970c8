"""The rules of Hitori, for its generator and its cheap strategies."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import pairwise

from rlvr_generators.grids.lattice import Lattice, cells_in, mask_of
from rlvr_generators.grids.puzzle import BROKEN, HINTS, Limit, Puzzle
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.grids.connection import pinched
from rlvr_generators.strategies.grids.guessing import Guess, Player, best
from rlvr_generators.uniqueness import Rules


class HitoriPuzzle(Puzzle):
    kinds = (HINTS, "that unshaded cells connect", "that shaded cells may not touch", "the rows", "the columns")
    mild_kinds = kinds[:2]
    promise_name = "number of repeats"
    hunch_name = "shade beside the cells that have no shaded neighbour"

    def __init__(self, grid: Lattice, numbers: Mapping[int, int]) -> None:
        super().__init__(grid)
        self.numbers = numbers
        self._deduced: dict[int, tuple[int, int]] = {}
        self.twins: dict[int, list[int]] = {}
        for line in grid.lines:
            holding: dict[int, list[int]] = {}
            for cell in line:
                for twin in holding.setdefault(numbers[cell], []):
                    self.twins.setdefault(cell, []).append(twin)
                    self.twins.setdefault(twin, []).append(cell)
                holding[numbers[cell]].append(cell)

    def limits(self, ignored: str = "") -> Iterator[Limit]:
        width = self.grid.width
        # Shading a cell that repeats no number never helps, so such cells are left out of account.
        yield [cell for cell in self.grid.cells if cell not in self.twins], 0
        for cell, twins in self.twins.items():
            for twin in twins:
                if twin > cell and ignored != ("the rows" if twin - cell < width else "the columns"):
                    yield [-cell, -twin], 1
            if ignored != "that shaded cells may not touch":
                yield from (([cell, near], 1) for near in self.grid.sides[cell] if near > cell and near in self.twins)
        if ignored:  # A player who overlooks a rule still shades no cell without cause.
            yield from self._no_needless_shading()

    def encode(self, rules: Rules, ignored: str) -> None:
        if ignored != "that unshaded cells connect":
            self.grid.keep_connected(rules, -1)

    def deduce(self, marked: int, blank: int) -> tuple[int, int]:
        if marked not in self._deduced:
            rest = self.grid.mask & ~marked
            is_connected = self.grid.first_part(rest) == rest
            self._deduced[marked] = (0, pinched(self.grid, marked)) if is_connected else (BROKEN, BROKEN)
        return self._deduced[marked]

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

    def hunches(self, marked: int, blank: int, undecided: Sequence[int]) -> dict[int, float]:
        """No further cell can be shaded in the solution, so few cells are far from a shaded one."""
        grid, open_cells, need = self.grid, mask_of(undecided), dict.fromkeys(undecided, 0.0)
        for cell in cells_in(grid.spread(open_cells) & ~grid.spread(marked)):
            places = [near for near in (cell, *grid.sides[cell]) if near in need]
            for place in places:
                need[place] += 1 / 4 ** len(places)
        return need

    def crowding(self, among: int) -> dict[int, int]:
        """How many more cells of a mask lie beside each one's most crowded twin than beside itself."""
        sides, cells, twins = self.grid.side_masks, cells_in(among), self.twins
        crowds = {cell: (sides[cell] & among).bit_count() for cell in cells}
        return {cell: max([crowds.get(twin, 0) for twin in twins[cell]]) - crowds[cell] for cell in cells}

    @cached_property
    def crowding_at_first(self) -> dict[int, int]:
        return self.crowding(mask_of(self.twins))

    def _no_needless_shading(self) -> Iterator[Limit]:
        return (([cell, *twins], len(twins)) for cell, twins in self.twins.items())


def _less_crowded(player: Player, state: int, rng: Rng, every_sign: bool = False) -> int:
    """A shaded cell has no other beside it, so of two twins it is likelier the one with fewer undecided neighbours."""
    puzzle, undecided = player.puzzle, player.undecided(state)
    assert isinstance(puzzle, HitoriPuzzle)
    merits: dict[int, float] = dict(puzzle.crowding(undecided))
    if every_sign:
        weight = 4 * rng.random()
        for cell, need in puzzle.hunches(state & puzzle.grid.mask, 0, list(merits)).items():
            merits[cell] += weight * need + (1 + rng.random()) * puzzle.crowding_at_first[cell]
    return 1 << best(merits, rng)


by_every_sign: Guess = partial(_less_crowded, every_sign=True)
LESS_CROWDED: dict[str, Guess] = {
    "shade the less crowded of two twins": _less_crowded,
    "shade the twin that is less crowded, and farther from shaded cells": by_every_sign,
}
