"""Tile puzzles that are the same: under turns, mirror images, shifts, renamed tiles, and start and goal swapped."""

from collections.abc import Sequence
from functools import cache
from math import isqrt

from rlvr_generators.rng import Rng
from rlvr_generators.symmetry import turns

_WIDEST = 8
_FEW_STEPS = 5
"""Scrambles this slight have so few shapes that some split would get none, so their place on the board counts."""


def least_rearrangement(start: Sequence[int], goal: Sequence[int], wraps: bool) -> list[int]:
    """For each cell, the way that its tile must go, in the least of all images. A gap, numbered 0, stays marked.

    On a board that `wraps`, any cell may also be taken as the top left one. On another, a scramble may lie anywhere.
    """
    size = isqrt(len(start))
    if not wraps and (stirred := _movable_part(start, goal)):
        return _least_shape(start, goal, stirred)
    ways, images = _ways(size, wraps), []
    for turn in _turns(size):
        first, second = [start[cell] for cell in turn], [goal[cell] for cell in turn]
        for before, after in ((first, second), (second, first)):
            homes = {tile: cell for cell, tile in enumerate(after)}
            image = [ways[cell][homes[tile]] if tile else -1 for cell, tile in enumerate(before)]
            if wraps:
                most = max(image)
                images += [_rolled(image, size, cell) for cell, way in enumerate(image) if way == most]
            else:
                images.append(image)
    return min(images)


def disguised(start: Sequence[int], goal: Sequence[int], wraps: bool, rng: Rng) -> list[list[int]]:
    size = isqrt(len(start))
    corner, turn = rng.below(size**2) if wraps else 0, rng.choice(_turns(size))
    if not wraps and (stirred := _movable_part(start, goal)):
        lines = zip(*(divmod(turn.index(cell), size) for cell in stirred), strict=True)
        row, column = (rng.between(max(line) + 1 - size, min(line)) % size for line in lines)
        corner = row * size + column
    cells = _rolled(turn, size, corner)
    names = [0, *rng.shuffled(range(1, max(start) + 1))]
    return rng.shuffled([names[tiles[cell]] for cell in cells] for tiles in (start, goal))


def _movable_part(start: Sequence[int], goal: Sequence[int]) -> list[int]:
    """The gap's cell and those whose tile must move, or none if the tiles are only a few steps from home in all."""
    size, steps = isqrt(len(start)), 0
    stirred = [cell for cell, tile in enumerate(start) if tile != goal[cell] or not tile]
    for cell in stirred:
        home = goal.index(start[cell]) if start[cell] else cell
        steps += abs(cell // size - home // size) + abs(cell % size - home % size)
    return stirred if steps > _FEW_STEPS else []


def _least_shape(start: Sequence[int], goal: Sequence[int], stirred: list[int]) -> list[int]:
    """The `stirred` cells and their tiles' homes, counted from the corner of the smallest box round them."""
    size, homes, images = isqrt(len(start)), {tile: cell for cell, tile in enumerate(goal)}, []
    for turn in _turns(size):
        places = {cell: divmod(turn[cell], size) for cell in stirred}
        top, left = map(min, zip(*places.values(), strict=True))
        spots = {cell: (row - top) * _WIDEST + column - left for cell, (row, column) in places.items()}
        ways = [(spots[cell], spots[homes[start[cell]]], start[cell] == 0) for cell in stirred]
        images += [sorted(ways), sorted([(home, spot, is_gap) for spot, home, is_gap in ways])]
    return [int(number) for way in min(images) for number in way]


def _rolled(cells: list[int], size: int, first: int) -> list[int]:
    row, column = divmod(first, size)
    cells = cells[row * size :] + cells[: row * size]
    rolled = []
    for start in range(0, size**2, size):
        rolled += cells[start + column : start + size] + cells[start : start + column]
    return rolled


@cache
def _turns(size: int) -> list[list[int]]:
    rows = [range(start, start + size) for start in range(0, size**2, size)]
    return [[cell for row in image for cell in row] for image in turns(rows)]


@cache
def _ways(size: int, wraps: bool) -> list[list[int]]:
    """A number for the rows and columns from each cell to each other."""
    span, places = size if wraps else 2 * size, [divmod(cell, size) for cell in range(size**2)]
    return [[(down - row) % span * span + (right - column) % span for down, right in places] for row, column in places]
