"""The rules of Campsite, for its generator and its cheap strategies."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property, lru_cache

from rlvr_generators.grids.lattice import Lattice, cells_in, mask_of
from rlvr_generators.grids.puzzle import BROKEN, HINTS, Limit, Puzzle, just
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.grids.guessing import BY_PULL, Guess, Player, best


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

    def deduce(self, marked: int, blank: int) -> tuple[int, int]:
        """What follows from a whole line, or from one tree, since tents may not touch."""
        undecided, tents, grass = ~(marked | blank), 0, 0
        for number, (line, count) in enumerate(zip(self.grid.line_masks, self.counts, strict=True)):
            if free := line & undecided:
                sure, barred = _in_line(self.grid, number, free, count - (line & marked).bit_count())
                tents, grass = tents | sure, grass | barred
        for corner, far_claims in self._corners:
            if not far_claims & ~blank:
                grass |= corner
        return tents, grass

    @cached_property
    def _corners(self) -> list[tuple[int, int]]:
        """Each spot at a tree's corner, with the tree's claims on the spots that it does not touch."""
        grid, spots = self.grid, {spot for _, spot in self.claims}
        claims_of = {tree: dict[int, int]() for tree in self.trees}
        for variable, (tree, spot) in enumerate(self.claims, len(grid.cells) + 1):
            claims_of[tree][spot] = variable
        return [
            (1 << corner, mask_of(claim for spot, claim in claims.items() if spot not in grid.sides[corner]))
            for tree, claims in claims_of.items()
            for corner in grid.around[tree]
            if corner in spots and corner not in claims
        ]

    def promise(self, marked: int, blank: int) -> dict[int, float]:
        odds = dict.fromkeys(self.grid.cells, 1.0)
        for line, mask, count in zip(self.grid.lines, self.grid.line_masks, self.counts, strict=True):
            share = (count - (mask & marked).bit_count()) / max(1, (mask & ~(marked | blank)).bit_count())
            for cell in line:
                odds[cell] *= share
        return odds


def _by_most_ways(player: Player, state: int, rng: Rng) -> int:
    """Each line and tree gives a cell the share of its ways that put a tent there. The highest shares count most."""
    puzzle, undecided = player.puzzle, player.undecided(state)
    assert isinstance(puzzle, CampsitePuzzle)
    grid, merits = puzzle.grid, dict.fromkeys(cells_in(undecided), 0.0)
    for number, (line, count) in enumerate(zip(grid.line_masks, puzzle.counts, strict=True)):
        free, missing, step = line & undecided, count - (line & state).bit_count(), _step(grid, number)
        for cell in cells_in(free):
            bit = 1 << cell
            with_it = _ways(free & ~(bit | bit << step | bit >> step), missing - 1, step)
            share = with_it / max(1, _ways(free, missing, step))
            merits[cell] += share * share
    for tree in puzzle.trees:
        spots = grid.side_masks[tree] & (undecided | state)
        for cell in cells_in(spots & undecided):
            merits[cell] += 1 / spots.bit_count() ** 2
    return 1 << best(merits, rng)


OWN_GUESSES: dict[str, Guess] = {"pitch where most ways to fill a line have a tent": _by_most_ways, **BY_PULL}


def _step(grid: Lattice, line_number: int) -> int:
    return 1 if line_number < grid.height else grid.width


@lru_cache(maxsize=1 << 14)
def _ways(free: int, tents: int, step: int) -> int:
    """In how many ways the tents can lie on the free cells of a line without touching."""
    if tents <= 0 or not free:
        return int(tents == 0)
    first = free & -free
    return _ways(free ^ first, tents, step) + _ways(free & ~(first | first << step), tents - 1, step)


@lru_cache(maxsize=1 << 14)
def _in_line(grid: Lattice, number: int, free: int, missing: int) -> tuple[int, int]:
    """The cells that hold a tent, and those that touch one, however the missing tents lie on a line's free cells."""
    step = _step(grid, number)

    def room(cells: int) -> int:
        tents = 0
        while cells:
            first = cells & -cells
            cells &= ~(first | first << step)
            tents += 1
        return tents

    if (slack := room(free) - missing) < 0:
        return BROKEN, BROKEN
    sure = barred = 0
    for cell in grid.lines[number] if slack < 2 else ():  # Three cells in a row hold at most two tents.
        bit = 1 << cell
        if room(free & ~(bit | bit << step | bit >> step)) < missing:
            barred |= grid.side_masks[cell] & ~grid.line_masks[number]
    for cell in cells_in(free) if not slack else ():
        if room(free ^ 1 << cell) < missing:
            sure |= 1 << cell
    return sure, barred
