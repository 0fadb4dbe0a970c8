"""The cells of a rectangular grid: lines, neighbours, connected parts and printing.

Cells are numbered along the rows from 1, so that each is also its own variable in `Rules`.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import compress, count
from typing import Any

from rlvr_generators.uniqueness import Clause, Rules
from rlvr_generators.wording import drawn

COORDINATES = "(2, 3) means row 2 from the top and column 3 from the left."
SIDES = ((-1, 0), (0, -1), (0, 1), (1, 0))
CORNERS = ((-1, -1), (-1, 1), (1, -1), (1, 1))
_BITS = bytes.maketrans(b"01", b"\0\1")


def mask_of(cells: Iterable[int]) -> int:
    """Bit c stands for cell c. The cells must differ."""
    return sum([1 << cell for cell in cells])


def cells_in(mask: int) -> list[int]:
    if mask.bit_count() > 16 and 8 * mask.bit_count() > mask.bit_length():  # A crowded mask is quicker to read as text.
        return list(compress(count(), bin(mask)[:1:-1].encode().translate(_BITS)))
    cells = []
    while mask:
        lowest = mask & -mask
        cells.append(lowest.bit_length() - 1)
        mask ^= lowest
    return cells


class Lattice:
    def __init__(self, height: int, width: int) -> None:
        self.height, self.width = height, width
        self.cells = range(1, height * width + 1)
        self.rows = [list(self.cells[start : start + width]) for start in range(0, height * width, width)]
        self.columns = [list(self.cells[start::width]) for start in range(width)]
        self.lines = self.rows + self.columns
        self.mask = mask_of(self.cells)
        self._not_first, self._not_last = (~mask_of(self.columns[end]) for end in (0, -1))

    @cached_property
    def sides(self) -> dict[int, list[int]]:
        return {cell: self._near(cell, SIDES) for cell in self.cells}

    @cached_property
    def side_masks(self) -> dict[int, int]:
        return {cell: mask_of(sides) for cell, sides in self.sides.items()}

    @cached_property
    def around(self) -> dict[int, list[int]]:
        return {cell: self._near(cell, SIDES + CORNERS) for cell in self.cells}

    @cached_property
    def line_masks(self) -> list[int]:
        return [mask_of(line) for line in self.lines]

    @cached_property
    def edge(self) -> int:
        return mask_of(cell for cell in self.cells if len(self.sides[cell]) < 4)

    @cached_property
    def blocks(self) -> list[list[int]]:
        """Every 2 by 2 square."""
        corners = [cell for cell in self.cells if self.moved(cell, 1, 1)]
        return [[cell, cell + 1, cell + self.width, cell + self.width + 1] for cell in corners]

    def place(self, cell: int) -> tuple[int, int]:
        """The row and column, from 1."""
        return (cell - 1) // self.width + 1, (cell - 1) % self.width + 1

    def places(self, cells: Iterable[int]) -> list[tuple[int, int]]:
        return [self.place(cell) for cell in sorted(cells)]

    def moved(self, cell: int, down: int, right: int) -> int:
        """0 if that is off the grid."""
        row, column = self.place(cell)
        inside = 0 < row + down <= self.height and 0 < column + right <= self.width
        return cell + down * self.width + right if inside else 0

    def table(self, symbols: Mapping[int, Any], blank: Any = ".") -> list[list[Any]]:
        return [[symbols.get(cell, blank) for cell in row] for row in self.rows]

    def drawn(self, symbols: Mapping[int, Any], blank: Any = ".") -> str:
        return drawn(self.table(symbols, blank))

    def border(self, cells: Collection[int]) -> list[int]:
        return sorted({near for cell in cells for near in self.sides[cell] if near not in cells})

    def spread(self, mask: int) -> int:
        """The cells of a mask, and those that share a side with them."""
        sideways = (mask & self._not_last) << 1 | (mask & self._not_first) >> 1
        return (mask | sideways | mask << self.width | mask >> self.width) & self.mask

    def slanted(self, mask: int) -> tuple[int, int, int, int]:
        """The mask moved one step along each diagonal. Bits may fall outside the grid."""
        right, left = (mask & self._not_last) << 1, (mask & self._not_first) >> 1
        return right << self.width, right >> self.width, left << self.width, left >> self.width

    def is_connected(self, cells: Iterable[int]) -> bool:
        mask = mask_of(cells)
        return self.first_part(mask) == mask

    def can_spare(self, mask: int, cell: int) -> bool:
        """Whether a connected mask stays so without one of its cells."""
        rest = mask ^ 1 << cell
        beside = self.side_masks[cell] & rest
        part, grown = 0, beside & -beside
        while grown != part and grown & beside != beside:
            part = grown
            sideways = (part & self._not_last) << 1 | (part & self._not_first) >> 1
            grown = (part | sideways | part << self.width | part >> self.width) & rest
        return grown & beside == beside

    def parts(self, cells: Iterable[int]) -> list[list[int]]:
        """The groups that are connected side to side."""
        return [cells_in(part) for part in self._part_masks(mask_of(cells))]

    def keep_connected(self, rules: Rules, sign: int) -> None:
        """The true cells, or for -1 the false ones, form one group."""

        def objections(solution: Sequence[int]) -> list[Clause]:
            mask = sum([1 << sign * literal for literal in solution[: len(self.cells)] if sign * literal > 0])
            parts = sorted(self._part_masks(mask), key=int.bit_count)
            last_cells = [part.bit_length() - 1 for part in parts]
            return [
                [-sign * last, -sign * last_cells[-1], *[sign * cell for cell in cells_in(self.spread(part) ^ part)]]
                for part, last in zip(parts[:-1], last_cells, strict=False)
            ]

        rules.objections = objections

    def _part_masks(self, mask: int) -> Iterator[int]:
        while mask:
            part = self.first_part(mask)
            mask ^= part
            yield part

    def _near(self, cell: int, steps: Iterable[tuple[int, int]]) -> list[int]:
        return [near for step in steps if (near := self.moved(cell, *step))]

    def first_part(self, mask: int) -> int:
        """The cells of a mask that are connected to its first one."""
        part, grown = 0, mask & -mask
        while grown != part:
            part = grown
            sideways = (part & self._not_last) << 1 | (part & self._not_first) >> 1
            grown = (part | sideways | part << self.width | part >> self.width) & mask
        return part


@cache
def lattice(height: int, width: int | None = None) -> Lattice:
    return Lattice(height, width or height)
