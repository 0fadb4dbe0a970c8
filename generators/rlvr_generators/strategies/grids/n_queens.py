"""The rules of N queens, for its cheap strategies."""

from collections.abc import Iterator
from functools import cache, cached_property

from rlvr_generators.grids.lattice import Lattice, cells_in
from rlvr_generators.grids.puzzle import HINTS, Limit, Puzzle, just
from rlvr_generators.strategies.grids.attacks import Attacks, attack_masks


class NQueensPuzzle(Puzzle):
    kinds = (HINTS, "the blocked cells", "the rising diagonals", "the falling diagonals")
    promise_name = "count of cells left free"

    def __init__(self, grid: Lattice, board: str) -> None:
        """The board has a character for each cell."""
        super().__init__(grid)
        self.board = board
        self.hints = [cell for cell, entry in enumerate(board, 1) if entry == "Q"]

    def limits(self, ignored: str = "") -> Iterator[Limit]:
        blocked = {cell for cell, entry in enumerate(self.board, 1) if entry == "#" and ignored != "the blocked cells"}
        yield sorted(blocked), 0
        for line in self.grid.lines:
            yield from just([cell for cell in line if cell not in blocked], 1)
        for kind, diagonals in _diagonals(self.grid).items():
            if kind != ignored:
                yield from (([cell for cell in diagonal if cell not in blocked], 1) for diagonal in diagonals)

    def deduce(self, marked: int, blank: int) -> tuple[int, int]:
        return 0, self._attacks.always_attacked(marked, blank)

    def promise(self, marked: int, blank: int) -> dict[int, float]:
        free, attacked_from = self.grid.mask & ~blank, self._attacks.attacked_from
        return {cell: (free & ~attacked_from[cell]).bit_count() for cell in cells_in(free)}

    @cached_property
    def _attacks(self) -> Attacks:
        return Attacks(self.grid.line_masks, _attacked_from(self.grid))


@cache
def _attacked_from(grid: Lattice) -> dict[int, int]:
    rising, falling = _diagonals(grid).values()
    return attack_masks([*grid.lines, *rising, *falling])


@cache
def _diagonals(grid: Lattice) -> dict[str, list[list[int]]]:
    rising: list[list[int]] = [[] for _ in range(2 * grid.width + 1)]
    falling: list[list[int]] = [[] for _ in rising]
    for cell in grid.cells:
        row, column = grid.place(cell)
        rising[row + column].append(cell)
        falling[row - column].append(cell)
    return {"the rising diagonals": rising, "the falling diagonals": falling}
