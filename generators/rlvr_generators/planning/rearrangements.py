"""When two tile puzzles are the same: under turns, mirror images, renamed tiles, and start and goal swapped."""

from collections.abc import Sequence
from functools import cache
from math import isqrt

from rlvr_generators.rng import Rng
from rlvr_generators.symmetry import turns


def least_rearrangement(start: Sequence[int], goal: Sequence[int], wraps: bool) -> list[int]:
    """For each cell, the way that its tile must go, in the least of all images. A gap, numbered 0, stays marked.

    On a board that `wraps`, any cell may also be taken as the top left one.
    """
    size = isqrt(len(start))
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
    cells = _rolled(rng.choice(_turns(size)), size, rng.below(size**2) if wraps else 0)
    names = [0, *rng.shuffled(range(1, max(start) + 1))]
    return rng.shuffled([names[tiles[cell]] for cell in cells] for tiles in (start, goal))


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
