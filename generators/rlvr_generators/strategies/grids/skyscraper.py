"""Cheap strategies for the skyscraper puzzles. A whole line with the clues at both its ends is one constraint."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache, partial
from itertools import accumulate
from typing import NamedTuple

from rlvr_generators.strategies.grids import filling
from rlvr_generators.strategies.grids.counting import shares_by_counts
from rlvr_generators.strategies.grids.likeliest import Estimate, Shares
from rlvr_generators.strategies.grids.lines import Move, count_ways, on_a_way, permutation, subsets_without
from rlvr_generators.strategies.propagation import Constraint, Network

Tally = Callable[[set[int]], int]
"""Makes a clue of the visible heights."""
SIDES = [f"the clues from the {side}" for side in ("left", "right", "top", "bottom")]


class Facts(NamedTuple):
    size: int
    cells: Sequence[int]
    clues: Sequence[int]
    """From the left, the right, the top and the bottom. A hidden one is 0."""
    tally: Tally


def visible(heights: Iterable[int]) -> set[int]:
    return set(accumulate(heights, max))


def network(facts: Facts, ignored: str = "") -> Network:
    size = facts.size
    shown = filling.heeded([view for view, clue in enumerate(facts.clues) if clue], ignored)
    clues = [clue if view in shown and SIDES[view // size] != ignored else 0 for view, clue in enumerate(facts.clues)]
    constraints = []
    for number, line in enumerate(filling.lines_of(size, size)):
        view = number if number < size else number + size
        front, back = clues[view], clues[view + size]
        narrow = partial(_narrow_line, *_line_rule(size, facts.tally, front, back))
        constraints.append(Constraint(line, narrow, is_exact=True) if front or back else permutation(line))
    return Network(filling.latin_masks(facts.cells, filling.lines_of(size, size), ignored), constraints)


def by_fillings(facts: Facts) -> Estimate:
    """The chances of the heights, by how many fillings of their row and their column have them."""
    size = facts.size

    @cache
    def counts(number: int, masks: tuple[int, ...]) -> list[dict[int, int]]:
        view = number if number < size else number + size
        moves, goals = _line_rule(size, facts.tally, facts.clues[view], facts.clues[view + size])
        return count_ways([[move for move in moves if move[0] & mask] for mask in masks], goals.bit_length() - 1)

    def estimate(masks: Sequence[int]) -> Shares:
        by_cell: list[tuple[int, dict[int, int]]] = []
        for number, line in enumerate(filling.lines_of(size, size)):
            by_cell += zip(line, counts(number, tuple([masks[cell] for cell in line])), strict=True)
        return shares_by_counts(masks, by_cell)

    return estimate


def _narrow_line(moves: Sequence[Move], goals: int, masks: list[int]) -> list[int]:
    return on_a_way([[move for move in moves if move[0] & mask] for mask in masks], goals)


@lru_cache(maxsize=256)
def _line_rule(size: int, tally: Tally, front: int, back: int) -> tuple[list[Move], int]:
    """A state is the set of heights placed so far, and the tally of the visible ones other than the tallest.

    A building is visible from the front if no taller one has been placed, and from the back if all have been.
    """
    subsets, without = 1 << size, subsets_without(size)
    at_tallest, after_tallest = (clue and clue - tally({size}) for clue in (front, back))
    total = at_tallest + after_tallest

    def with_any_tally(family: int) -> int:
        return sum([family << subsets * count for count in range(total + 1)])

    moves = [(1 << size, without[-1] << subsets * at_tallest, subsets // 2)]
    none_taller, all_taller = without[-1], ~without[-1]
    for height in range(size - 1, 0, -1):
        unplaced, step = without[height - 1], 1 << height - 1
        counted = (none_taller if front else 0) | (all_taller if back else 0)
        moves.append((1 << height, with_any_tally(unplaced & ~counted), step))
        moves.append((1 << height, with_any_tally(unplaced & counted), step + subsets * tally({height})))
        none_taller, all_taller = none_taller & unplaced, all_taller & ~unplaced
    return moves, 1 << subsets * (total + 1) - 1


def _answer(facts: Facts, values: list[int]) -> str:
    return filling.in_rows(values, facts.size)


STRATEGIES = [
    *filling.filling_rules(network, _answer, *SIDES, filling.GIVENS, *filling.SHARES),
    filling.most_fillings(network, _answer, by_fillings),
]
