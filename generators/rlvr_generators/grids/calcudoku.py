"""Calcudoku."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from math import log2, prod

from rlvr_generators.grids.latin import Square, square
from rlvr_generators.grids.lattice import COORDINATES, lattice
from rlvr_generators.grids.marking import WHOLE_GRID
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.uniqueness import Clause
from rlvr_generators.wording import listed

Cage = tuple[list[int], str, int]


@dataclass(frozen=True)
class Calcudoku(Task):
    """Complete a Latin square whose cages have sums, products, differences or ratios. It has exactly one solution."""

    default_format = "tags"
    example = "1 2 ...\n2 3 ...\n..."
    measure_name = "bits of choice in the cages"
    partial_credit = "the share of blanks filled rightly, above chance"
    levels = LevelTable(size=(3, 4, 4, 5, 5, 6, 6, 7, 8, 9), cage=(2, 2, 3, 2, 3, 2, 3, 3, 3, 3))

    size: int = knob("rows and columns", low=3, high=9)
    cage: int = knob("cells in a cage, at most", low=2, high=4)

    def generate(self, rng: Rng) -> Draft:
        size, shape, grid = self.size, square(self.size), lattice(self.size)
        solution = shape.filled(rng)
        cages, singles, free = list[Cage](), [], set(grid.cells)
        for start in rng.shuffled(grid.cells):
            cells = [start] if start in free else []
            for _ in range(rng.between(2, self.cage) - 1):
                cells += rng.shuffled(near for near in grid.border(cells) if near in free)[:1]
            free.difference_update(cells)
            if len(cells) > 1:
                cages.append((sorted(cells), *rng.choice(_results([solution[cell - 1] for cell in cells]))))
            else:
                singles += cells
        cages.sort()
        clauses = [[shape.variable(cell - 1, solution[cell - 1])] for cell in singles]
        puzzle = shape.blanked(
            rng, solution, size**2, [*clauses, *(c for cage in cages for c in _clauses(shape, cage))]
        )
        for cell in singles:
            puzzle[cell - 1] = solution[cell - 1]
        lines = (f"{name} {target}: {listed(grid.places(cells))}" for cells, name, target in cages)
        return Draft(
            question=(
                "Solve this Calcudoku. Replace each _ so that every row and every column holds each number from 1 "
                f"to {size} exactly once, and the cells of each cage give its result. A difference or ratio takes "
                "the larger number first. A cage may repeat a number, and a given cell may lie in none. "
                f"{COORDINATES}\n\n{shape.drawn(puzzle)}\n\n" + "\n".join(lines) + f"\n\n{WHOLE_GRID}"
            ),
            identity=(puzzle, cages),
            answer=shape.drawn(solution),
            verifier=shape.verifier(puzzle, solution),
            measure=sum(log2(len(_fillings(size, len(cells))[name, target])) for cells, name, target in cages),
        )


def _results(numbers: Sequence[int]) -> list[tuple[str, int]]:
    results, low, high = [("sum", sum(numbers)), ("product", prod(numbers))], min(numbers), max(numbers)
    if len(numbers) == 2:
        results += [("difference", high - low), *[("ratio", high // low)] * (high % low == 0)]
    return results


@cache
def _fillings(size: int, cells: int) -> dict[tuple[str, int], list[tuple[int, ...]]]:
    fillings = defaultdict(list)
    for numbers in product(range(1, size + 1), repeat=cells):
        for result in _results(numbers):
            fillings[result].append(numbers)
    return fillings


def _clauses(shape: Square, cage: Cage) -> Iterator[Clause]:
    """For each cell, the numbers that can follow those of the cells before it. Both ways, which helps the solver."""
    cells, name, target = cage
    following: dict[tuple[int, ...], set[int]] = defaultdict(set)
    for numbers in _fillings(shape.size, len(cells))[name, target]:
        for count, number in enumerate(numbers):
            following[numbers[:count]].add(number)
    for order, (before, options) in product((cells, cells[::-1]), following.items()):
        taken = [-shape.variable(cell - 1, number) for cell, number in zip(order, before, strict=False)]
        yield [*taken, *(shape.variable(order[len(before)] - 1, number) for number in options)]
