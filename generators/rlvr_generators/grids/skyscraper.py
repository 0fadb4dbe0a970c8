"""Skyscrapers, with clues that count the visible buildings or add up their heights."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, product
from typing import ClassVar

from rlvr_generators.grids.latin import Square, square
from rlvr_generators.grids.marking import WHOLE_GRID
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.uniqueness import Clause
from rlvr_generators.wording import listed

_SIDES = (
    "From the left, for each row from the top",
    "From the right, for each row from the top",
    "From the top, for each column from the left",
    "From the bottom, for each column from the left",
)


@dataclass(frozen=True)
class Skyscraper(Task):
    """Complete a Latin square of heights from how many buildings are visible. It has exactly one solution."""

    default_format = "tags"
    example = "1 2 ...\n2 3 ...\n..."
    measure_name = "bits of choice that the givens leave open"
    partial_credit = "the share of blanks filled rightly, above chance"
    levels = LevelTable(size=(4, 4, 5, 5, 5, 6, 6, 7, 7, 8), given_percent=(55, 20, 32, 20, 0, 18, 0, 17, 8, 16))

    clue: ClassVar[str] = "how many buildings are visible"

    size: int = knob("rows and columns", low=3, high=8)
    given_percent: int = knob("of the cells; more where one solution needs them", low=0, high=90)

    @staticmethod
    def worth(height: int) -> int:
        return 1

    def generate(self, rng: Rng) -> Draft:
        size, shape = self.size, square(self.size)
        solution = shape.filled(rng)
        views = _views(shape)
        clues = [sum(map(self.worth, set(accumulate((solution[c] for c in view), max)))) for view in views]
        clauses = self._clauses(shape, clues)
        puzzle = shape.blanked(rng, solution, size**2 - size**2 * self.given_percent // 100, clauses)
        sides = (f"{side}: {listed(seen)}" for side, seen in zip(_SIDES, shape.rows(clues), strict=True))
        return Draft(
            question=(
                "Each cell of this grid holds a building. Replace each _ with a height, so that every row and every "
                f"column holds each height from 1 to {size} exactly once. Looking along a line from outside, a "
                f"building is visible if it is taller than all before it. Each clue gives {self.clue}.\n\n"
                f"{shape.drawn(puzzle)}\n\n" + "\n".join(sides) + f"\n\n{WHOLE_GRID}"
            ),
            identity=(puzzle, clues),
            answer=shape.drawn(solution),
            verifier=shape.verifier(puzzle, solution),
            measure=shape.open_bits(puzzle),
        )

    def _clauses(self, shape: Square, clues: list[int]) -> Iterator[Clause]:
        yield from _visibility(shape)
        for index, clue in enumerate(clues):
            yield from _totalling(shape, index, clue, self.worth)


@dataclass(frozen=True)
class SumSkyscraper(Skyscraper):
    """Complete a Latin square of heights from the sums of the visible ones. It has exactly one solution."""

    clue = "the sum of the heights of the visible buildings"

    @staticmethod
    def worth(height: int) -> int:
        return height


def _views(shape: Square) -> list[list[int]]:
    rows, columns = shape.groups[: shape.size], shape.groups[shape.size :]
    return [line[::way] for lines in (rows, columns) for way in (1, -1) for line in lines]


def _visible(shape: Square, view: int, height: int) -> int:
    return shape.size**3 + view * shape.size + height


@cache
def _visibility(shape: Square) -> list[Clause]:
    clauses: list[Clause] = []
    for (index, view), height in product(enumerate(_views(shape)), range(1, shape.size)):
        visible, taller = _visible(shape, index, height), range(height + 1, shape.size + 1)
        for depth, cell in enumerate(view):
            hiders = [shape.variable(other, more) for other in view[:depth] for more in taller]
            clauses.append([-shape.variable(cell, height), visible, *hiders])
            in_front = [shape.variable(other, height) for other in view[:depth]]
            clauses += [[-visible, -shape.variable(cell, more), *in_front] for more in taller]
    return clauses


@cache
def _totalling(shape: Square, view: int, clue: int, worth: Callable[[int], int]) -> list[Clause]:
    """Rules out each shortest run of choices, from the tallest down, after which the clue cannot be met."""

    def dead_ends(height: int, left: int) -> list[list[int]]:
        if not 0 <= left <= sum(map(worth, range(1, height + 1))):
            return [[]]
        visible = _visible(shape, view, height)
        ways = ((visible, left), (-visible, left - worth(height))) if height else ()
        return [[literal, *rest] for literal, then in ways for rest in dead_ends(height - 1, then)]

    return list(dead_ends(shape.size - 1, clue - worth(shape.size)))
