"""The exact best order of a line of cars, by dynamic programming."""

from collections.abc import Sequence


def best_order(colors: Sequence[int], reach: int) -> tuple[int, tuple[int, ...]]:
    """The fewest changes, and the cars' numbers. It keeps the best order for each set of cars placed and last color."""
    best: dict[tuple[int, int], tuple[int, tuple[int, ...]]] = {(0, -1): (-1, ())}
    for place in range(len(colors)):
        window = range(max(0, place - reach), min(len(colors), place + reach + 1))
        earlier, best = best, {}
        for (used, last), (changes, order) in earlier.items():
            tried = set()
            for car in window:
                # Cars of one color never need to overtake each other.
                if not used >> car & 1 and (color := colors[car]) not in tried:
                    tried.add(color)
                    state, total = (used | 1 << car, color), changes + (color != last)
                    if state not in best or total < best[state][0]:
                        best[state] = total, (*order, car + 1)
                    if car == place - reach:
                        break
    return min(best.values())
