"""Rank cells by how likely they look to be mines, with no proof.

Each way takes the count of mines in each mask of cells, where no one count settles a cell.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from math import fsum

from rlvr_generators.planning.pushing import cells_in

Ranking = Callable[[Mapping[int, int]], Mapping[int, float]]
_SCALING_ROUNDS, _MESSAGE_ROUNDS = 12, 3
_FIRST_GUESS, _TINY = 0.25, 1e-9


def by_scaling(groups: Mapping[int, int]) -> dict[int, float]:
    """Scale the odds around each number in turn, so that the chances there come to add up to it."""
    counts = [(cells_in(cells), mines) for cells, mines in groups.items()]
    risks = {cell: _FIRST_GUESS for cells, _ in counts for cell in cells}
    for cells, mines in counts * _SCALING_ROUNDS:
        expected = fsum([risks[cell] for cell in cells])
        factor = mines * (len(cells) - expected + _TINY) / ((len(cells) - mines) * (expected + _TINY))
        for cell in cells:
            risks[cell] *= factor / (risks[cell] * (factor - 1) + 1)
    return risks


def by_beliefs(groups: Mapping[int, int]) -> dict[int, float]:
    """Belief propagation: each number tells each of its cells how the odds of the others bear on it."""
    messages = {cells: dict.fromkeys(cells_in(cells), 1.0) for cells in groups}
    odds = {cell: _FIRST_GUESS for told in messages.values() for cell in told}
    for cells, mines in [*groups.items()] * _MESSAGE_ROUNDS:
        from_elsewhere = {cell: odds[cell] / message for cell, message in messages[cells].items()}
        for cell, own in from_elsewhere.items():
            ways = [1.0] + [0.0] * mines
            for other in [each for at, each in from_elsewhere.items() if at != cell]:
                for placed in range(mines, 0, -1):
                    ways[placed] += ways[placed - 1] * other
            messages[cells][cell] = (ways[-2] + _TINY) / (ways[-1] + _TINY)
            odds[cell] = own * messages[cells][cell]
    return odds


def by_last_mines(groups: Mapping[int, int]) -> dict[int, float]:
    """A mine beside many numbers that lack just one would settle the most, and so is the likeliest to break one."""
    beside = Counter(cell for cells, mines in groups.items() if mines == 1 for cell in cells_in(cells))
    return {cell: -beside[cell] for cells in groups for cell in cells_in(cells)}


RANKINGS: dict[str, Ranking] = {
    "scaled chances": by_scaling,
    "belief propagation": by_beliefs,
    "the numbers that lack one mine": by_last_mines,
}
