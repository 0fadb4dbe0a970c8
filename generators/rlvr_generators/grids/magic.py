"""Draw magic squares by search, so that they follow no textbook construction."""

from functools import cache
from itertools import permutations

from rlvr_generators.rng import Rng


def three_by_three(rng: Rng) -> list[int] | None:
    """Lucas's formula, which gives them all. None if the numbers are not different and positive."""
    a, b, centre = rng.between(-9, 9), rng.between(-9, 9), rng.between(5, 20)
    cells = [centre + offset for offset in (a, -a - b, b, b - a, 0, a - b, -b, a + b, -a)]
    return cells if len(set(cells)) == len(cells) and min(cells) > 0 else None


def normal(rng: Rng, size: int) -> list[int] | None:
    """A square of the numbers from 1 up, or None if this try failed."""
    numbers = rng.shuffled(range(1, size**2 + 1))
    rows = [numbers[start : start + size] for start in range(0, size**2, size)]
    total = sum(numbers) // size
    if not _balance(rng, rows, total):
        return None
    columns = [list(column) for column in zip(*map(rng.shuffled, rows), strict=True)]
    return _with_diagonals(columns, total) if _balance(rng, columns, total) else None


def _balance(rng: Rng, lines: list[list[int]], total: int) -> bool:
    """Bring one line at a time to the total, by swaps with another line. A number keeps its place within its line."""
    for _ in range(5 * len(lines)):
        if not (uneven := [line for line in lines if sum(line) != total]):
            return True
        one, other = rng.sample(uneven, 2)
        gains = [0]  # Bit p of an index says whether the numbers in place p are swapped.
        for mine, theirs in zip(one, other, strict=True):
            gains += [gain + theirs - mine for gain in gains]
        lacking = total - sum(one)
        if not (exact := [index for index, gain in enumerate(gains) if gain == lacking]):
            other, exact = rng.choice(lines), [1 << rng.below(len(one))]  # A random swap opens new ways.
        swapped = rng.choice(exact)
        for place in range(len(one)):
            if swapped >> place & 1:
                one[place], other[place] = other[place], one[place]
    return False


def _with_diagonals(rows: list[list[int]], total: int) -> list[int] | None:
    """Reorder the rows for the falling diagonal, and then rows and columns alike for the rising one."""
    for ordered in permutations(rows):
        if sum([row[place] for place, row in enumerate(ordered)]) == total:
            for order in _pairings(len(rows)):
                if sum([ordered[row][column] for row, column in zip(order, order[::-1], strict=True)]) == total:
                    return [ordered[row][column] for row in order for column in order]
    return None


@cache
def _pairings(size: int) -> list[tuple[int, ...]]:
    """One order of the lines for each way in which they can face each other across the middle."""
    half = range(size // 2)
    return [
        order
        for order in permutations(range(size))
        if all(order[place] < order[-1 - place] and (not place or order[place - 1] < order[place]) for place in half)
    ]
