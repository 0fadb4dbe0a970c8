"""The clues of the skyscraper puzzles, as clauses for the SAT solver."""

from collections.abc import Iterator
from functools import cache

from rlvr_generators.grids.latin import Square
from rlvr_generators.strategies.grids.skyscraper import Tally
from rlvr_generators.uniqueness import Clause


def clauses(shape: Square, clues: list[int], tally: Tally) -> Iterator[Clause]:
    for view, clue in enumerate(clues):
        if clue:
            yield from _visibility(shape, view)
            yield from _totalling(shape, view, clue, tally)


def views(shape: Square) -> list[list[int]]:
    rows, columns = shape.groups[: shape.size], shape.groups[shape.size :]
    return [line[::way] for lines in (rows, columns) for way in (1, -1) for line in lines]


def _visible(shape: Square, view: int, height: int) -> int:
    return shape.size**3 + view * shape.size + height


@cache
def _visibility(shape: Square, index: int) -> list[Clause]:
    made: list[Clause] = []
    view = views(shape)[index]
    for height in range(1, shape.size):
        is_seen, taller = _visible(shape, index, height), range(height + 1, shape.size + 1)
        for depth, cell in enumerate(view):
            hiders = [shape.variable(other, more) for other in view[:depth] for more in taller]
            made.append([-shape.variable(cell, height), is_seen, *hiders])
            in_front = [shape.variable(other, height) for other in view[:depth]]
            made += [[-is_seen, -shape.variable(cell, more), *in_front] for more in taller]
    return made


@cache
def _totalling(shape: Square, view: int, clue: int, tally: Tally) -> list[Clause]:
    """Rules out each shortest run of choices, from the tallest down, after which the clue cannot be met."""

    def dead_ends(height: int, left: int) -> list[list[int]]:
        if not 0 <= left <= tally(set(range(1, height + 1))):
            return [[]]
        is_seen = _visible(shape, view, height)
        ways = ((is_seen, left), (-is_seen, left - tally({height}))) if height else ()
        return [[literal, *rest] for literal, then in ways for rest in dead_ends(height - 1, then)]

    return list(dead_ends(shape.size - 1, clue - tally({shape.size})))
