"""Cheap strategies for magic squares."""

from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.grids import filling, sums
from rlvr_generators.strategies.propagation import Network, all_different, mask_of, one_of


def _two_latin_squares(facts: sums.Facts, rng: Rng) -> str | None:
    """The textbook construction: each line holds every high digit and every low digit once, in base `size`."""
    size, count = facts.width, len(facts.cells)
    if max(*facts.cells, *facts.missing) > count:
        return None
    digits = [(number, *divmod(number - 1, size)) for number in range(1, count + 1)]
    split = one_of(range(3), digits)
    constraints = [split._replace(variables=range(cell, 3 * count, count)) for cell in range(count)]
    constraints.append(all_different(range(count)))
    for line in filling.lines_of(size, size):
        constraints += [all_different([cell + layer for cell in line]) for layer in (count, 2 * count)]
    masks = [1 << number if number else mask_of(facts.missing) for number in facts.cells]
    network = Network(masks + [mask_of(range(size))] * 2 * count, constraints)
    return filling.in_rows(network.guessed(rng)[:count], size)


STRATEGIES = [
    *sums.strategies(sums.DIAGONALS),
    Strategy("fill two Latin squares, and add nothing", "surface", _two_latin_squares),
]
