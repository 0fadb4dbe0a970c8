"""Numbrix."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from rlvr_generators.grids.lattice import Lattice, lattice
from rlvr_generators.grids.likeness import complement, rows_of, turned
from rlvr_generators.grids.marking import WHOLE_GRID
from rlvr_generators.grids.odds import PARTIAL_CREDIT, check_odds, deep_puzzle, odds_knob
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.grids.numbrix import STRATEGIES, Facts, network
from rlvr_generators.symmetry import least_turn
from rlvr_generators.task import Draft, Task
from rlvr_generators.uniqueness import Rules
from rlvr_generators.wording import drawn
from rlvr_verifiers.general.grid import Grid

_LARGEST_WITH_LONG_GAPS = 11
"""They would make a larger grid slow to generate."""
_FEWEST_DEEP_CELLS = 36
_CELLS_TRIED = 1_500
"""The deepest puzzle is taken once the tries have held so many cells."""


@dataclass(frozen=True)
class Numbrix(Task):
    """Number the cells along one path through the grid. It has exactly one solution."""

    revision = 2
    default_format = "tags"
    example = "3 4 ...\n2 5 ...\n..."
    measure_name = "blanks"
    partial_credit = PARTIAL_CREDIT
    levels = LevelTable(
        size=(3, 4, 5, 5, 6, 7, 8, 9, 10, 11),
        gap=(3, 3, 4, 8, 9, 16, 16, 16, 16, 16),
        odds=(1, 1, 1, 1, 1, 6, 8, 12, 16, 32),
    )

    size: int = knob("rows and columns", low=3, high=14)
    gap: int = knob("from one given number to the next, at most", low=2, high=20)
    odds: int = odds_knob()

    def implied_knobs(self, given: Mapping[str, Any]) -> dict[str, Any]:
        size = given.get("size", self.size)
        gap = given.get("gap", min(self.gap, 7) if size > _LARGEST_WITH_LONG_GAPS else self.gap)
        return {"gap": gap, "odds": self.odds if size**2 >= _FEWEST_DEEP_CELLS and gap >= 7 else 1}

    def validate(self) -> None:
        check_odds(self.odds, self.size**2, _FEWEST_DEEP_CELLS)

    def generate(self, rng: Rng) -> Draft:
        grid = lattice(self.size)
        facts, path, floor = deep_puzzle(self._puzzle, network, self.odds, _CELLS_TRIED // self.size**2, rng)
        givens = {cell: number for cell, number in enumerate(facts.cells, 1) if number}
        rows = grid.table({cell + 1: number for number, cell in enumerate(path, 1)})
        return Draft(
            question=(
                f"Solve this Numbrix. Replace each _ so that the grid holds each number from 1 to {len(path)} exactly "
                "once, and any two consecutive numbers are in cells that share a side.\n\n"
                f"{grid.drawn(givens, '_')}\n\n{WHOLE_GRID}"
            ),
            identity=facts.cells,
            answer=drawn(rows),
            verifier=Grid(rows, sorted(cell - 1 for cell in givens), choices=len(path) - len(givens)),
            measure=len(path) - len(givens),
            facts=facts,
            credit_floor=floor,
        )

    def _puzzle(self, rng: Rng) -> tuple[Facts, list[int]]:
        """The solution is the cell of each number, counted from 0."""
        grid = lattice(self.size)
        path = _random_path(rng, grid)
        givens = {path[step]: step + 1 for step in self._shown(rng, grid, path)}
        return Facts(self.size, [givens.get(cell, 0) for cell in grid.cells]), [cell - 1 for cell in path]

    def _shown(self, rng: Rng, grid: Lattice, path: list[int]) -> list[int]:
        """The steps to give: one after each gap, and more where one solution needs them."""
        anchors = [rng.between(1, min(self.gap, len(path)) - 1)]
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
            return anchors + [solution[variable] for variable in rules.pin(list(solution))[0]]

    def strategies(self) -> Sequence[Strategy]:
        return STRATEGIES

    def invariant(self, identity: list[int]) -> object:
        """The path may also be walked backwards."""
        return min(least_turn(rows_of(cells)) for cells in (identity, complement(identity, len(identity))))

    def disguise(self, identity: list[int], rng: Rng) -> object:
        return turned(complement(identity, len(identity)) if rng.chance(0.5) else identity, rng)


def _random_path(rng: Rng, grid: Lattice) -> list[int]:
    """The backbite shuffle: join an end to one of its neighbours, and cut the loop that this closes."""
    path = [cell for index, row in enumerate(grid.rows) for cell in row[:: -1 if index % 2 else 1]]
    for _ in range(16 * len(path)):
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
