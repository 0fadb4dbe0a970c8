"""Calcudoku."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import log2
from typing import Any

from rlvr_generators.grids.latin import Square, square
from rlvr_generators.grids.lattice import COORDINATES, lattice
from rlvr_generators.grids.likeness import sorted_lines, turned
from rlvr_generators.grids.marking import WHOLE_GRID
from rlvr_generators.grids.odds import PARTIAL_CREDIT, check_odds, deep_puzzle, odds_knob
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.grids.calcudoku import OPERATIONS, STRATEGIES, Cage, Facts, fillings, network, results
from rlvr_generators.task import Draft, Task
from rlvr_generators.uniqueness import Clause
from rlvr_generators.wording import listed

_FEWEST_DEEP_CELLS = 49
_CELLS_TRIED = 1_000
"""The deepest puzzle is taken once the tries have held so many cells."""
_PATIENCE = 30
"""After so many tries, a puzzle may have an operation with fewer than two cages."""
_KEPT_GIVENS = 3
"""With fewer, a player who ignores them would too often find the same solution."""


@dataclass(frozen=True)
class Calcudoku(Task):
    """Complete a Latin square whose cages have sums, products, differences or ratios. It has exactly one solution."""

    revision = 2
    default_format = "tags"
    example = "1 2 ...\n2 3 ...\n..."
    measure_name = "blanks, plus bits of choice in the cages"
    partial_credit = PARTIAL_CREDIT
    levels = LevelTable(
        size=(3, 4, 6, 6, 7, 7, 8, 8, 9, 9),
        cage=(2, 2, 2, 3, 2, 3, 2, 3, 2, 3),
        lean=lambda level: level >= 2,
        odds=(1, 1, 1, 1, 1, 5, 6, 7, 9, 14),
    )

    size: int = knob("rows and columns", low=3, high=9)
    cage: int = knob("cells in a cage, at most", low=2, high=4)
    lean: bool = knob("every cage that one solution does not need is left out", default=False)
    odds: int = odds_knob()

    def implied_knobs(self, given: Mapping[str, Any]) -> dict[str, Any]:
        size = given.get("size", self.size)
        lean = given.get("lean", self.lean and size >= 6 and given.get("cage", self.cage) <= 3)
        return {"lean": lean, "odds": self.odds if lean and size**2 >= _FEWEST_DEEP_CELLS else 1}

    def validate(self) -> None:
        check_odds(self.odds, self.size**2, _FEWEST_DEEP_CELLS)

    def generate(self, rng: Rng) -> Draft:
        size, shape, grid = self.size, square(self.size), lattice(self.size)
        facts, solution, floor = deep_puzzle(self._puzzle, network, self.odds, _CELLS_TRIED // size**2, rng)
        _, puzzle, cages = facts
        caged = {cell for cells, _, _ in cages for cell in cells}
        uncaged = any(not number and cell not in caged for cell, number in enumerate(puzzle))
        bits = sum(log2(len(fillings(size, len(cells))[name, target])) for cells, name, target in cages)
        lines = (f"{name} {target}: {listed(grid.places(cell + 1 for cell in cells))}" for cells, name, target in cages)
        return Draft(
            question=(
                "Solve this Calcudoku. Replace each _ so that every row and every column holds each number from 1 "
                f"to {size} exactly once, and the cells of each cage give its result. A difference or ratio takes "
                f"the larger number first. A cage may repeat a number, and a {'cell' if uncaged else 'given cell'} "
                f"may lie in none. {COORDINATES}\n\n{shape.drawn(puzzle)}\n\n" + "\n".join(lines) + f"\n\n{WHOLE_GRID}"
            ),
            identity=(puzzle, cages),
            answer=shape.drawn(solution),
            verifier=shape.verifier(puzzle, solution),
            measure=puzzle.count(0) + bits,
            facts=facts,
            credit_floor=floor,
        )

    def _puzzle(self, rng: Rng) -> tuple[Facts, list[int]]:
        for _ in range(_PATIENCE):
            solution = square(self.size).filled(rng)
            facts = self._clues(rng, solution)
            # An operation with one cage could be ignored, at the price of a coin toss.
            names = [name for _, name, _ in facts.cages]
            if not self.lean or min(map(names.count, OPERATIONS)) >= 2:
                break
        return facts, solution

    def _clues(self, rng: Rng, solution: list[int]) -> Facts:
        shape, cages = square(self.size), self._cages(rng, solution)
        cells = rng.shuffled(range(len(solution)))
        caged = {cell for cage in cages for cell in cage[0]}
        shown = cells[:_KEPT_GIVENS] if self.lean else [cell for cell in cells if cell not in caged]
        cell_of = {shape.variable(cell, solution[cell]): cell for cell in cells}
        with shape.rules([shape.variable(cell, solution[cell])] for cell in shown) as rules:
            if self.lean:
                optional = {rules.add_clue(_clauses(shape, cage)): cage for cage in cages}
                hints, needed = rules.pin(list(cell_of), list(optional))
                cages = [optional[switch] for switch in needed]
            else:
                rules.add(clause for cage in cages for clause in _clauses(shape, cage))
                hints, _ = rules.pin(list(cell_of))
        shown += [cell_of[hint] for hint in hints]
        return Facts(self.size, [n if cell in shown else 0 for cell, n in enumerate(solution)], sorted(cages))

    def _cages(self, rng: Rng, solution: list[int]) -> list[Cage]:
        """The operations share them evenly. The first few of each come last, and so are seldom left out."""
        grid = lattice(self.size)
        groups, free = [], set(grid.cells)
        for start in rng.shuffled(grid.cells):
            cells = [start] if start in free else []
            for _ in range(rng.between(2, self.cage) - 1):
                cells += rng.shuffled(near for near in grid.border(cells) if near in free)[:1]
            free.difference_update(cells)
            if len(cells) > 1:
                groups.append(sorted(cell - 1 for cell in cells))
        ranked, uses = [], Counter[str]()
        for cells in sorted(groups, key=len, reverse=True):
            options = rng.shuffled(results([solution[cell] for cell in cells]))
            name, target = min(options, key=lambda option: uses[option[0]])
            uses[name] += 1
            ranked.append((-uses[name], rng.random(), (cells, name, target)))
        return [cage for _, _, cage in sorted(ranked)]

    def strategies(self) -> Sequence[Strategy]:
        return STRATEGIES

    def invariant(self, identity: Any) -> object:
        """The cages alone, which nearly settle the solution whichever cells are given."""
        puzzle, cages = identity
        cage_at = {cell: (name, target, len(cells)) for cells, name, target in cages for cell in cells}
        return sorted_lines([cage_at.get(cell, ()) for cell in range(len(puzzle))])

    def disguise(self, identity: Any, rng: Rng) -> object:
        puzzle, cages = identity
        order = turned(range(len(puzzle)), rng)
        return [puzzle[cell] for cell in order], [(list(map(order.index, cells)), *rest) for cells, *rest in cages]


def _clauses(shape: Square, cage: Cage) -> Iterator[Clause]:
    """For each cell, the numbers that can follow those of the cells before it. Both ways, which helps the solver."""
    cells, name, target = cage
    following: dict[tuple[int, ...], set[int]] = defaultdict(set)
    for numbers in fillings(shape.size, len(cells))[name, target]:
        for count, number in enumerate(numbers):
            following[numbers[:count]].add(number)
    for order, (before, options) in product((cells, cells[::-1]), following.items()):
        taken = [-shape.variable(cell, number) for cell, number in zip(order, before, strict=False)]
        yield [*taken, *(shape.variable(order[len(before)], number) for number in options)]
