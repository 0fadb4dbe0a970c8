"""Sudoku's symmetries: swaps of digits, of bands, of the lines in a band, and transposition if boxes are square."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import permutations, product
from math import isqrt

from rlvr_generators.rng import Rng
from rlvr_generators.symmetry import renamed


def invariant(cells: Sequence[int], box: tuple[int, int]) -> object:
    size = isqrt(len(cells))
    if size == 4:  # There are so few of these that every class must count.
        images = [[cells[cell] for cell in order] for order in _small_orders()]
        pattern = min(patterns := [list(map(bool, image)) for image in images])
        return min(renamed(image, [0]) for image, shown in zip(images, patterns, strict=True) if shown == pattern)
    givens = [(*divmod(cell, size), digit) for cell, digit in enumerate(cells) if digit]
    in_row, in_column = (Counter([given[axis] for given in givens]) for axis in (0, 1))
    in_box = Counter([(row // box[0], column // box[1]) for row, column, _ in givens])
    by_digit: list[list[int]] = [[] for _ in range(size)]
    for row, column, digit in givens:
        crowding = in_row[row] * in_column[column]
        by_digit[digit - 1].append(crowding * size + in_box[row // box[0], column // box[1]])
    return sorted(map(sorted, by_digit))


def disguised(cells: Sequence[int], box: tuple[int, int], rng: Rng) -> list[int]:
    size = isqrt(len(cells))
    rows, columns = (
        [band + line for band in rng.shuffled(range(0, size, side)) for line in rng.shuffled(range(side))]
        for side in box
    )
    down, right = (1, size) if box[0] == box[1] and rng.chance(0.5) else (size, 1)
    names = [0, *rng.shuffled(range(1, size + 1))]
    return [names[cells[row * down + column * right]] for row in rows for column in columns]


@cache
def _small_orders() -> list[list[int]]:
    """The 128 ways to rearrange the cells of a 4x4 Sudoku."""
    orders = [order for order in permutations(range(4)) if order[0] // 2 == order[1] // 2]
    return [
        [row * down + column * right for row in rows for column in columns]
        for rows, columns, (down, right) in product(orders, orders, ((4, 1), (1, 4)))
    ]
