"""Numbrix."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

from rlvr_generators.grids.lattice import Lattice, lattice
from rlvr_generators.grids.marking import WHOLE_GRID
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.uniqueness import Rules
from rlvr_generators.wording import drawn
from rlvr_verifiers.general.grid import Grid


@dataclass(frozen=True)
class Numbrix(Task):
    """Number the cells along one path through the grid. It has exactly one solution."""

    default_format = "tags"
    example = "3 4 ...\n2 5 ...\n..."
    measure_name = "blanks"
    partial_credit = "the share of blanks filled rightly, above chance"
    levels = LevelTable(size=(3, 4, 4, 5, 6, 7, 8, 9, 10, 12), gap=(3, 3, 6, 5, 5, 6, 6, 7, 7, 7))

    size: int = knob("rows and columns", low=3, high=14)
    gap: int = knob("from one given number to the next, at most", low=2, high=9)

    def generate(self, rng: Rng) -> Draft:
        grid = lattice(self.size)
        path = _random_path(rng, grid)
        anchors = [rng.between(1, self.gap - 1)]
        while (following := anchors[-1] + rng.between(self.gap // 2, self.gap)) < len(path):
            anchors.append(following)
        anchors = [step - 1 for step in anchors] if rng.chance(0.5) else anchors
        with Rules(0) as rules:
            spots = [{cell: rules.new_variable() for cell in cells} for cells in _reachable(grid, path, anchors)]
            steps_of = defaultdict(list)
            for options in spots:
                rules.count(list(options.values()), 1)
                for cell, variable in options.items():
                    steps_of[cell].append(variable)
            for variables in steps_of.values():
                rules.count(variables, 1)
            for here, there in (*pairwise(spots), *pairwise(reversed(spots))):
                rules.add([-here[cell], *(there[near] for near in grid.sides[cell] if near in there)] for cell in here)
            solution = {spots[step][path[step]]: step for step in rng.shuffled(range(len(path)))}
            shown = anchors + [solution[variable] for variable in rules.pin(list(solution))[0]]
        picture = grid.drawn({path[step]: step + 1 for step in shown}, "_")
        rows = grid.table({cell: number for number, cell in enumerate(path, 1)})
        return Draft(
            question=(
                f"Solve this Numbrix. Replace each _ so that the grid holds each number from 1 to {len(path)} exactly "
                f"once, and any two consecutive numbers are in cells that share a side.\n\n{picture}\n\n{WHOLE_GRID}"
            ),
            identity=picture,
            answer=drawn(rows),
            verifier=Grid(rows, sorted(path[step] - 1 for step in shown), choices=len(path) - len(shown)),
            measure=len(path) - len(shown),
        )


def _random_path(rng: Rng, grid: Lattice) -> list[int]:
    """The backbite shuffle: join an end to one of its neighbours, and cut the loop that this closes."""
    path = [cell for index, row in enumerate(grid.rows) for cell in row[:: -1 if index % 2 else 1]]
    for _ in range(8 * len(path)):
        if rng.chance(0.5):
            path.reverse()
        cut = path.index(rng.choice(grid.sides[path[0]]))
        path[:cut] = path[cut - 1 :: -1]
    return path


def _reachable(grid: Lattice, path: list[int], anchors: list[int]) -> list[set[int]]:
    """For each step, the cells that lie within reach of the given steps on both sides."""
    given = {path[step] for step in anchors}
    options: list[set[int]] = [set(grid.cells) for _ in path]
    for order in (range(anchors[0], len(path)), range(anchors[-1], -1, -1)):
        reach: set[int] = set()
        for step in order:
            reach = {path[step]} if step in anchors else {near for cell in reach for near in grid.sides[cell]} - given
            options[step] &= reach
    return options
