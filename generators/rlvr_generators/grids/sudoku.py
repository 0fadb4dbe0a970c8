"""Sudoku."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import isqrt
from typing import Any

from rlvr_generators.grids import sudoku_symmetry
from rlvr_generators.grids.latin import square
from rlvr_generators.grids.odds import PARTIAL_CREDIT, check_odds, deep_puzzle, odds_knob
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.grids.sudoku import STRATEGIES, Facts, network
from rlvr_generators.task import Draft, Task

_BOXES = {4: (2, 2), 6: (2, 3), 9: (3, 3), 12: (3, 4), 16: (4, 4)}
# Beyond these, random blanking seldom leaves one solution.
_MOST_BLANKS = {4: 12, 6: 26, 9: 58, 12: 96, 16: 156}
_CELLS_TRIED = 2_000
"""The deepest puzzle is taken once the tries have held so many cells."""


@dataclass(frozen=True)
class Sudoku(Task):
    """Complete a Sudoku that has exactly one solution."""

    revision = 2
    default_format = "tags"
    example = "1 2 ...\n3 4 ...\n..."
    measure_name = "bits of choice that the givens leave open"
    partial_credit = PARTIAL_CREDIT
    levels = LevelTable(
        size=(4, 4, 6, 9, 9, 12, 12, 12, 16, 16),
        blanks=(4, 9, 25, 45, 53, 92, 94, 96, 147, 151),
        hard=lambda level: level >= 5,
        odds=(1, 1, 1, 1, 1, 8, 8, 8, 10, 14),
    )

    size: int = knob("rows and columns", choices=tuple(_BOXES))
    blanks: int = knob("empty cells: at most 12, 26, 58, 96 or 156, by size", low=1, high=156)
    hard: bool = knob("naked and hidden singles alone do not solve it", default=False)
    odds: int = odds_knob()

    def implied_knobs(self, given: Mapping[str, Any]) -> dict[str, Any]:
        roomy = [size for size, most in _MOST_BLANKS.items() if size >= self.size and most >= given.get("blanks", 0)]
        size = given.get("size", roomy[0])
        blanks = given.get("blanks", max(1, self.blanks * _MOST_BLANKS[size] // _MOST_BLANKS[self.size]))
        hard = self.hard and size == self.size and blanks >= self.blanks
        return {"size": size, "blanks": blanks, "hard": hard, "odds": self.odds if _can_be_hard(size, blanks) else 1}

    def validate(self) -> None:
        check_odds(self.odds, self.size**2, fewest=81)
        if self.blanks > _MOST_BLANKS[self.size]:
            raise ValueError(f"blanks must be at most {_MOST_BLANKS[self.size]} for size {self.size}")
        if self.hard and not _can_be_hard(self.size, self.blanks):
            raise ValueError("hard needs size 9 with at least 48 blanks, 12 with 80, or 16 with 130")

    def generate(self, rng: Rng) -> Draft:
        box = _BOXES[self.size]
        shape = square(self.size, box)
        facts, solution, floor = deep_puzzle(self._puzzle, network, self.odds, _CELLS_TRIED // self.size**2, rng)
        puzzle = facts.cells
        return Draft(
            question=(
                f"Solve this {self.size}x{self.size} Sudoku. Replace each _ so that every row, every column and "
                f"every box holds each number from 1 to {self.size} exactly once. The boxes tile the grid, and "
                f"each is {box[0]} rows high and {box[1]} columns wide.\n\n{shape.drawn(puzzle)}\n\n"
                "Answer with the whole grid: one row per line, with spaces between the numbers."
            ),
            identity=puzzle,
            answer=shape.drawn(solution),
            verifier=shape.verifier(puzzle, solution),
            measure=shape.open_bits(puzzle),
            facts=facts,
            credit_floor=floor,
        )

    def _puzzle(self, rng: Rng) -> tuple[Facts, list[int]]:
        box = _BOXES[self.size]
        shape = square(self.size, box)
        for _ in self.attempts():
            solution = shape.filled(rng)
            puzzle = shape.blanked(rng, solution, self.blanks)
            if puzzle.count(0) == self.blanks and not (self.hard and shape.solved_by_singles(puzzle, solution)):
                break
        return Facts(self.size, box, puzzle), solution

    def strategies(self) -> Sequence[Strategy]:
        return STRATEGIES

    def invariant(self, identity: list[int]) -> object:
        return sudoku_symmetry.invariant(identity, _BOXES[isqrt(len(identity))])

    def disguise(self, identity: list[int], rng: Rng) -> object:
        return sudoku_symmetry.disguised(identity, _BOXES[isqrt(len(identity))], rng)


def _can_be_hard(size: int, blanks: int) -> bool:
    return size >= 9 and blanks >= _MOST_BLANKS[size] * 5 // 6
