"""Draw positions of a line-making game, and edit them until the best move is not the one that catches the eye."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice
from math import inf

from rlvr_generators.grids.lattice import lattice
from rlvr_generators.planning.line_game import Position, best_moves, cells_in, lines_of
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.planning.tic_tac_toe import (
    GLANCES,
    KINDS_OF_LINES,
    before_a_fork,
    fullness,
    keeping_the_lead,
    needs_without,
)

_WALK = 300
_GOOD_ENOUGH = 0.1
"""Of the sum of all the cheap rules' chances."""


def random_position(rng: Rng, size: int, line: int, free_count: int, quiet: bool) -> Position | None:
    """Nobody has won it, and if it is `quiet`, nobody can win in one move. It is None after a dead end."""
    grid = lattice(size)
    order = rng.shuffled(grid.cells)
    if quiet:  # Free cells that lie together leave room for threats.
        distances = _distances(size, order[0])
        order.sort(key=lambda cell: distances[cell] + 4 * rng.random())
    cells, through = order[free_count:], _lines_through(size, line)
    free, sides = sum(1 << cell for cell in order[:free_count]), [0, 0]
    for left in range(len(cells), 0, -1):
        for cell in cells:
            marks = sides[left % 2] | 1 << cell
            for run in through[cell]:
                rest = run & ~marks
                if not rest or (quiet and rest & free and not rest & rest - 1):
                    break
            else:
                sides[left % 2] = marks
                cells.remove(cell)
                break
        else:
            return None
    return Position(size, line, *sides)


def only_best_move(position: Position, quiet: bool) -> int | None:
    """None unless exactly one move is best. In a quiet position, it must not be on the most open lines."""
    best = list(islice(best_moves(*position.needs(), position.free()), 2))
    if len(best) != 1:
        return None
    open_lines = fullness(position, base=1)
    return None if quiet and open_lines[best[0]] == max(open_lines.values()) else best[0]


def threats(position: Position) -> list[int]:
    """The moves after which the mover needs only one more."""
    return sorted({cell for need in position.needs()[0] if need.bit_count() == 2 for cell in cells_in(need)})


def single_threats(position: Position) -> int:
    """How many threats the mover can make. It is 0 if one of them is a fork."""
    count = len(threats(position))
    return count if count == 2 * sum([need.bit_count() == 2 for need in position.needs()[0]]) else 0


def sharp_threats(most: int, position: Position) -> int:
    """How many of the `single_threats` are blocked with a threat in return, up to `most`, less the others.

    The others can seldom do harm, so they would be tried first. One more is taken off unless the opponent has a
    fork, without which the best move is seldom unique, and slow to find.
    """
    own, other = position.needs()
    threatening = returning = forks = 0
    for need in own:
        if need.bit_count() == 2:
            if need & threatening:
                return 0
            threatening |= need
    for need in other - own:
        if need.bit_count() == 2:
            forks |= need & returning
            returning |= need
    return min(most, (threatening & returning).bit_count()) - (threatening & ~returning).bit_count() - (not forks)


def with_many(counted: Callable[[Position], int], position: Position, wanted: int, rng: Rng) -> Iterator[Position]:
    """The positions on a short walk of swaps that have at least `wanted` of what is counted."""
    count = counted(position)
    for _ in range(_WALK):
        if (edited := _swapped(position, rng)) and (new := counted(edited)) >= min(count, wanted):
            position, count = edited, new
            if count >= wanted:
                yield position


def made_subtle(position: Position, best: int, edits: int, dull: bool, rng: Rng) -> tuple[Position, int]:
    """Swaps what two cells of a quiet position hold, up to `edits` times, and keeps each swap that does no harm.

    The aim is that every kind of line matters to the best move, and if it is to be `dull`, that no glance finds it.
    """
    # It should have this many fuller rivals. The number varies, so that no place in that order becomes a rule.
    rivals = rng.between(1, 2 * len(position.free()) // 3)

    def at_a_glance(position: Position, move: int) -> float:
        if not dull:
            return 0
        weights = fullness(position)
        miss = abs(rivals - sum(weight > weights[move] for weight in weights.values()))
        edges = sum(_edge(glance(position), move, position) for glance in GLANCES.values())
        # These are the first things to try, so a best move among them needs many others beside it.
        tries = 2 * _edge(keeping_the_lead(position), move, position) + _edge(before_a_fork(position), move, position)
        return miss / 12 + edges / 2 + tries

    plainness = at_a_glance(position, best) + _with_lines_ignored(position, best, inf)
    most = len(threats(position))
    sharpness = sharp_threats(most, position)
    for edited in filter(None, (_swapped(position, rng) for _ in range(edits))):
        if plainness < _GOOD_ENOUGH:
            break
        if dull and sharp_threats(most, edited) < sharpness:
            continue
        # The best move mostly stays where it was, so a swap that makes it plainer is not worth solving.
        if best not in edited.free() or at_a_glance(edited, best) > plainness:
            continue
        if move := only_best_move(edited, quiet=True):
            new = at_a_glance(edited, move)
            new += _with_lines_ignored(edited, move, plainness - new)
            if new <= plainness:
                position, best, plainness = edited, move, new
    return position, best


def _swapped(position: Position, rng: Rng) -> Position | None:
    """A quiet position that differs in two cells, and in some open line. It is None if a few tries find none."""
    size, length, own, other = position
    through = _lines_through(size, length)
    for _ in range(40):
        first, second = 1 + rng.below(size * size), 1 + rng.below(size * size)
        both = 1 << first | 1 << second
        new_own = own ^ both if (own & both).bit_count() == 1 else own
        new_other = other ^ both if (other & both).bit_count() == 1 else other
        if first == second or (new_own == own and new_other == other):
            continue
        matters = False
        for line in through[first] + through[second]:
            if not (line & new_own and line & new_other):
                if (line & (new_own | new_other)).bit_count() >= length - 1:
                    break
                matters = True
        else:
            if matters:
                return Position(size, length, new_own, new_other)
    return None


def _with_lines_ignored(position: Position, best: int, limit: float) -> float:
    """The sum of the edges that ignoring each kind of line has. It stops adding once it is over the `limit`."""
    total = 0.0
    for kind in KINDS_OF_LINES:
        needs = needs_without(kind, position)
        if total <= limit and any(best_moves(*needs, [best])):
            total += 2 * _edge(list(best_moves(*needs, position.free())), best, position)
    return total


def _edge(shortlist: list[int], best: int, position: Position) -> float:
    """By how much a draw from the shortlist beats a random move."""
    return 1 / len(shortlist) - 1 / len(position.free()) if best in shortlist else 0


@cache
def _distances(size: int, centre: int) -> dict[int, int]:
    """In a king's moves."""
    grid = lattice(size)
    row, column = grid.place(centre)
    return {cell: max(abs(grid.place(cell)[0] - row), abs(grid.place(cell)[1] - column)) for cell in grid.cells}


@cache
def _lines_through(size: int, length: int) -> dict[int, list[int]]:
    return {cell: [line for line in lines_of(size, length) if line >> cell & 1] for cell in lattice(size).cells}
