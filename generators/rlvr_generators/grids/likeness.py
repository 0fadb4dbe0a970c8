"""What the invariants and disguises of number grids share. A grid is a flat sequence along its rows."""

from collections.abc import Sequence
from math import isqrt
from typing import Any, TypeVar

from rlvr_generators.rng import Rng
from rlvr_generators.symmetry import random_turn

Cell = TypeVar("Cell")


def rows_of(cells: Sequence[Cell], width: int | None = None) -> list[Sequence[Cell]]:
    """The grid is square unless a width is given."""
    width = width or isqrt(len(cells))
    return [cells[start : start + width] for start in range(0, len(cells), width)]


def sorted_lines(cells: Sequence[Any]) -> list[Any]:
    """The same for a square grid however it is turned, and in whatever order its rows and columns come."""
    rows = rows_of(cells)
    return sorted([sorted(map(sorted, rows)), sorted(map(sorted, zip(*rows, strict=True)))])


def turned(cells: Sequence[Cell], rng: Rng) -> list[Cell]:
    """A random turn or mirror image of a square grid."""
    return [cell for row in random_turn(rows_of(cells), rng) for cell in row]


def complement(cells: Sequence[int], highest: int) -> list[int]:
    """The numbers counted down from the highest. A blank, which is 0, stays one."""
    return [cell and highest + 1 - cell for cell in cells]
