"""Perfect play in a game of making lines. A set of cells is an integer with one bit each."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from rlvr_generators.grids.lattice import lattice

DIRECTIONS = {"rows": [(0, 1)], "columns": [(1, 0)], "diagonals": [(1, 1), (1, -1)]}
WIN, DRAW = 1, 0
_OWN_WEIGHTS, _OTHER_WEIGHTS = (0, 1_000, 12, 4, 2, 1), (0, 16, 8, 4, 2, 1)
"""Of a line, by the number of cells that it misses. They only order the search."""
Needs = frozenset[int]
"""For each line that a side could still complete, the cells that are missing."""


class Position(NamedTuple):
    size: int
    line: int
    own: int
    """The marks of the side to move."""
    other: int

    def free(self) -> list[int]:
        return cells_in((2 << self.size**2) - 2 - self.own - self.other)

    def needs(self, ignored: str = "") -> tuple[Needs, Needs]:
        """Those of the side to move and of the other, without the lines of one of the `DIRECTIONS`."""
        return _needs(self, ignored)


@lru_cache(64)
def _needs(position: Position, ignored: str) -> tuple[Needs, Needs]:
    size, length, own, other = position
    lines = lines_of(size, length, ignored)
    return (
        frozenset([line & ~own for line in lines if not line & other]),
        frozenset([line & ~other for line in lines if not line & own]),
    )


@cache
def lines_of(size: int, length: int, ignored: str = "") -> list[int]:
    grid = lattice(size)
    ways = [way for name, ways in DIRECTIONS.items() if name != ignored for way in ways]
    runs = (
        [grid.moved(cell, down * step, right * step) for step in range(length)]
        for cell in grid.cells
        for down, right in ways
    )
    return [sum(1 << cell for cell in run) for run in runs if all(run)]


@lru_cache(4_096)
def cells_in(cells: int) -> list[int]:
    return [cell for cell in range(cells.bit_length()) if cells >> cell & 1]


def best_moves(own: Needs, other: Needs, free: Sequence[int]) -> Iterator[int]:
    """Those of the `free` cells that win, or else those that draw. There are none if all moves lose."""
    if not _reaches(own, other, DRAW):
        return iter(())
    return _moves_that_reach(own, other, free, WIN if _reaches(own, other, WIN) else DRAW)


def not_losing_at_once(own: Needs, other: Needs) -> int:
    """A threat must be blocked. A cell that makes two threats must be spoiled, or put off by a threat of one's own."""
    wins = threats = 0
    for need in own:
        if (missing := need.bit_count()) == 1:
            wins |= need
        elif missing == 2:
            threats |= need
    blocks = spoilers = -1
    pairs: list[int] = []
    for need in other:
        if (missing := need.bit_count()) == 1:
            blocks &= need
        elif missing == 2:
            for pair in pairs:
                if pair & need:
                    spoilers &= pair | need
            pairs.append(need)
    return wins | blocks & (spoilers | threats)


def _moves_that_reach(own: Needs, other: Needs, free: Sequence[int], result: int) -> Iterator[int]:
    safe, failed = not_losing_at_once(own, other), 0
    ranked = _ranked(own, other, safe)
    for cell in filter(free.__contains__, dict.fromkeys([*ranked, *free])):
        if safe >> cell & 1 and not ranked.get(cell, -1) & failed and _move_reaches(own, other, 1 << cell, result):
            yield cell
        else:
            failed |= 1 << cell


def _move_reaches(own: Iterable[int], other: Iterable[int], bit: int, result: int) -> bool:
    """Blocks that are forced are played at once, which is much quicker than searching them."""
    is_own_turn = True
    while True:
        rest = ~bit
        own, other = [need for need in other if not need & bit], [need & rest for need in own]
        if 0 in other:
            return is_own_turn
        is_own_turn, result = not is_own_turn, 1 - result
        if 1 in map(int.bit_count, own):
            return is_own_turn
        if not (blocks := [need for need in other if not need & need - 1]):
            return _reaches(frozenset(own), frozenset(other), result) == is_own_turn
        bit = blocks[0]


@lru_cache(16_384)
def _reaches(own: Needs, other: Needs, result: int) -> bool:
    """Whether the side to move can force a win, or at least a draw."""
    # By the Erdős-Selfridge theorem, a side whose lines weigh too little can be blocked on all of them.
    if sum([32 >> need.bit_count() for need in (own if result else other)]) < (16 if result else 32):
        return not result
    safe, failed = not_losing_at_once(own, other), 0
    if not safe & safe - 1:
        return bool(safe) and _move_reaches(own, other, safe, result)
    for cell, betters in _ranked(own, other, safe).items():
        if not betters & failed and _move_reaches(own, other, 1 << cell, result):
            return True
        failed |= 1 << cell
    return False


def _ranked(own: Needs, other: Needs, safe: int) -> dict[int, int]:
    """The safe cells on open lines, from the fullest lines down. An extra mark never hurts, so no other is better.

    Each comes with the cells that lie on all of its lines. If a move to one of those fails, so does a move to it.
    """
    weights: dict[int, int] = {}
    betters: dict[int, int] = {}
    for needs, weight_by_missing in ((own, _OWN_WEIGHTS), (other, _OTHER_WEIGHTS)):
        for need in needs:
            weight = weight_by_missing[need.bit_count()]
            for cell in cells_in(need & safe):
                if cell in weights:
                    weights[cell] += weight
                    betters[cell] &= need
                else:
                    weights[cell], betters[cell] = weight, need
    return {cell: betters[cell] for cell in sorted(weights, key=weights.__getitem__, reverse=True)}
