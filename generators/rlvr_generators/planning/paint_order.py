"""The exact best order of a line of cars, by dynamic programming."""

from collections.abc import Sequence
from functools import cache

_Order = tuple[int, "_Order"] | None
"""The last car's number, and the order before it."""


def best_order(colors: Sequence[int], reach: int) -> tuple[int, list[int]]:
    """The fewest changes, and the cars' numbers.

    For each set of cars placed, it keeps the fewest changes, and an order with that many for each last color.
    """
    best: dict[int, tuple[int, dict[int, _Order]]] = {(1 << reach) - 1: (-1, {-1: None})}
    for first in range(-reach, len(colors) - reach):
        earlier, best = best, {}
        for placed, (changes, orders) in earlier.items():
            tried, any_order = [], next(iter(orders.values()))
            for offset, after in _steps(placed, reach):
                # Cars of one color never need to overtake each other.
                if (car := first + offset) < len(colors) and (color := colors[car]) not in tried:
                    tried.append(color)
                    total = changes if color in orders else changes + 1
                    if after not in best or total < best[after][0]:
                        best[after] = total, {color: (car + 1, orders.get(color, any_order))}
                    elif total == best[after][0]:
                        best[after][1][color] = car + 1, orders.get(color, any_order)
    [(changes, orders)] = best.values()
    cars, order = [], next(iter(orders.values()))
    while order:
        cars.append(order[0])
        order = order[1]
    return changes, cars[::-1]


@cache
def _steps(placed: int, reach: int) -> list[tuple[int, int]]:
    """The cars that may take a place, and the mask for the next place. Bit 0 is the first car within reach of it."""
    offsets = range(2 * reach + 1) if placed & 1 else [0]
    return [(offset, (placed | 1 << offset) >> 1) for offset in offsets if not placed >> offset & 1]
