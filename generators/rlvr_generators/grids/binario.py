"""Binario, also called Takuzu."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from rlvr_generators.grids.lattice import Lattice, lattice
from rlvr_generators.grids.likeness import rows_of
from rlvr_generators.grids.marking import WHOLE_GRID
from rlvr_generators.grids.odds import PARTIAL_CREDIT, check_odds, deep_puzzle, odds_knob
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.grids.binario import STRATEGIES, Facts, network
from rlvr_generators.symmetry import least_turn, random_turn
from rlvr_generators.task import Draft, Task
from rlvr_generators.uniqueness import Clause, Rules
from rlvr_generators.wording import drawn
from rlvr_verifiers.general.grid import Grid

_FEWEST_DEEP_CELLS = 100
_TRIES = 30
_SWAP = str.maketrans("01", "10")


@dataclass(frozen=True)
class Binario(Task):
    """Fill a grid with balanced rows and columns of 0 and 1. It has exactly one solution."""

    revision = 2
    default_format = "tags"
    example = "0 1 ...\n1 1 ...\n..."
    measure_name = "blanks"
    partial_credit = PARTIAL_CREDIT
    levels = LevelTable(
        size=(4, 4, 6, 8, 10, 12, 12, 14, 14, 14),
        blank_percent=(25, 55, 90, 90, 90, 77, 90, 75, 77, 90),
        odds=(1, 1, 1, 1, 1, 8, 10, 12, 14, 20),
    )

    size: int = knob("rows and columns", choices=(4, 6, 8, 10, 12, 14))
    blank_percent: int = knob("of the cells; fewer where one solution needs it", low=10, high=90)
    odds: int = odds_knob()

    def implied_knobs(self, given: Mapping[str, Any]) -> dict[str, Any]:
        size, blank_percent = given.get("size", self.size), given.get("blank_percent", self.blank_percent)
        return {"odds": self.odds if size**2 >= _FEWEST_DEEP_CELLS and blank_percent >= 70 else 1}

    def validate(self) -> None:
        check_odds(self.odds, self.size**2, _FEWEST_DEEP_CELLS)

    def generate(self, rng: Rng) -> Draft:
        grid = lattice(self.size)
        facts, solution, floor = deep_puzzle(self._puzzle, network, self.odds, _TRIES, rng)
        givens = {cell: digit for cell, digit in enumerate(facts.cells, 1) if digit is not None}
        picture = grid.drawn(givens, "_")
        return Draft(
            question=(
                "Solve this Binario. Replace each _ with 0 or 1. Every row and every column must hold as many 0s as "
                f"1s, and never three equal digits in a run.\n\n{picture}\n\n{WHOLE_GRID}"
            ),
            identity=picture,
            answer=drawn(rows_of(solution)),
            verifier=Grid(rows_of(solution), sorted(cell - 1 for cell in givens), choices=2),
            measure=len(solution) - len(givens),
            facts=facts,
            credit_floor=floor,
        )

    def _puzzle(self, rng: Rng) -> tuple[Facts, list[int]]:
        grid = lattice(self.size)
        with Rules(len(grid.cells), clauses=_no_triples(grid)) as rules:
            for line in grid.lines:
                rules.count(line, self.size // 2)
            # Some rule books forbid equal lines, and a player who assumes so should not be misled.
            ones = next(ones for _ in self.attempts() if _differ(grid, ones := rules.random_solution(rng, grid.cells)))
            untried = [cell if cell in ones else -cell for cell in rng.shuffled(grid.cells)]
            blanks, kept = len(untried) * self.blank_percent // 100, []
            while untried and blanks:
                literal = untried.pop()
                if rules.solvable([-literal, *untried]):
                    rules.settle(literal)
                    kept.append(literal)
                else:
                    blanks -= 1
        givens = {abs(given): int(given > 0) for given in kept + untried}
        return Facts(self.size, list(map(givens.get, grid.cells))), [int(cell in ones) for cell in grid.cells]

    def strategies(self) -> Sequence[Strategy]:
        return STRATEGIES

    def invariant(self, identity: str) -> object:
        return min(least_turn(map(str.split, text.splitlines())) for text in (identity, identity.translate(_SWAP)))

    def disguise(self, identity: str, rng: Rng) -> object:
        picture = identity.translate(_SWAP) if rng.chance(0.5) else identity
        return drawn(random_turn(map(str.split, picture.splitlines()), rng))


@cache
def _no_triples(grid: Lattice) -> list[Clause]:
    triples = [line[start : start + 3] for line in grid.lines for start in range(len(line) - 2)]
    return [[sign * cell for cell in triple] for triple in triples for sign in (1, -1)]


def _differ(grid: Lattice, ones: set[int]) -> bool:
    patterns = [tuple(cell in ones for cell in line) for line in grid.lines]
    return len(set(patterns[: grid.height])) == len(set(patterns[grid.height :])) == grid.height
