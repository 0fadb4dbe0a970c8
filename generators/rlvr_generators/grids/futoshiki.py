"""Futoshiki."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import isqrt
from typing import Any

from rlvr_generators.grids.latin import Square, square
from rlvr_generators.grids.likeness import complement, sorted_lines, turned
from rlvr_generators.grids.odds import PARTIAL_CREDIT, check_odds, deep_puzzle, odds_knob
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.grids.counting import by_listing
from rlvr_generators.strategies.grids.futoshiki import STRATEGIES, Facts, network
from rlvr_generators.task import Draft, Task

_FEWEST_DEEP_CELLS = 49
_CELLS_TRIED = 1_500
"""The deepest puzzle is taken once the tries have held so many cells."""


@dataclass(frozen=True)
class Futoshiki(Task):
    """Complete a Latin square under inequalities. It has exactly one solution."""

    revision = 2
    default_format = "tags"
    example = "1 2 ...\n2 3 ...\n..."
    measure_name = "bits of choice that the givens leave open"
    partial_credit = PARTIAL_CREDIT
    levels = LevelTable(
        size=(4, 4, 6, 6, 7, 9, 9, 9, 10, 10),
        signs=(3, 5, 14, 24, 24, 36, 52, 68, 60, 80),
        givens=(10, 6, 0, 0, 0, 0, 0, 0, 0, 0),
        odds=(1, 1, 1, 1, 1, 7, 8, 9, 10, 14),
    )

    size: int = knob("rows and columns", low=3, high=10)
    signs: int = knob("inequalities between neighbouring cells", low=1, high=180)
    givens: int = knob("numbers to keep; more stay where one solution needs them", low=0, high=99)
    odds: int = odds_knob()

    def implied_knobs(self, given: Mapping[str, Any]) -> dict[str, Any]:
        cells = given.get("size", self.size) ** 2
        signs, givens = (count * cells // self.size**2 for count in (self.signs, self.givens))
        can_be_deep = cells >= _FEWEST_DEEP_CELLS and given.get("givens", givens) <= cells // 4
        return {"signs": max(1, signs), "givens": givens, "odds": self.odds if can_be_deep else 1}

    def validate(self) -> None:
        check_odds(self.odds, self.size**2, _FEWEST_DEEP_CELLS)
        if self.signs > (most := 2 * self.size * (self.size - 1)):
            raise ValueError(f"signs must be at most {most} for size {self.size}")
        if self.givens >= self.size**2:
            raise ValueError(f"givens must be under {self.size**2} for size {self.size}")

    def generate(self, rng: Rng) -> Draft:
        size, shape = self.size, square(self.size)
        facts, solution, floor = deep_puzzle(
            self._puzzle, network, self.odds, _CELLS_TRIED // size**2, rng, by_listing(network)
        )
        _, puzzle, signs = facts
        lines = (" < ".join(f"r{cell // size + 1}c{cell % size + 1}" for cell in sign) for sign in signs)
        return Draft(
            question=(
                f"Solve this {size}x{size} Futoshiki. Replace each _ so that every row and every column holds "
                f"each number from 1 to {size} exactly once, and every inequality holds. r2c3 means the number "
                "in row 2 from the top and column 3 from the left.\n\n"
                f"{shape.drawn(puzzle)}\n\n" + "\n".join(lines) + "\n\n"
                "Answer with the whole grid: one row per line, with spaces between the numbers."
            ),
            identity=(puzzle, signs),
            answer=shape.drawn(solution),
            verifier=shape.verifier(puzzle, solution),
            measure=shape.open_bits(puzzle),
            facts=facts,
            credit_floor=floor,
        )

    def _puzzle(self, rng: Rng) -> tuple[Facts, list[int]]:
        size, shape = self.size, square(self.size)
        borders = [(cell, cell + 1) for cell in range(size**2) if (cell + 1) % size]
        borders += [(cell, cell + size) for cell in range(size**2 - size)]
        solution = shape.filled(rng)
        signs = [
            (one, other) if solution[one] < solution[other] else (other, one)
            for one, other in sorted(rng.sample(borders, self.signs))
        ]
        telling = _telling(size, solution, signs) if self.odds > 1 else None
        puzzle = shape.blanked(rng, solution, size**2 - self.givens, _clauses(shape, signs), telling)
        return Facts(size, puzzle, signs), solution

    def strategies(self) -> Sequence[Strategy]:
        return STRATEGIES

    def invariant(self, identity: Any) -> object:
        """Counting the numbers from the other end reverses every sign."""
        puzzle, signs = identity
        below, above = [0] * len(puzzle), [0] * len(puzzle)
        for smaller, larger in signs:
            above[smaller] += 1
            below[larger] += 1
        readings = [(puzzle, below, above), (complement(puzzle, isqrt(len(puzzle))), above, below)]
        return min(sorted_lines(list(zip(*reading, strict=True))) for reading in readings)

    def disguise(self, identity: Any, rng: Rng) -> object:
        puzzle, signs = identity
        if rng.chance(0.5):
            puzzle, signs = complement(puzzle, isqrt(len(puzzle))), [sign[::-1] for sign in signs]
        order = turned(range(len(puzzle)), rng)
        return [puzzle[cell] for cell in order], [tuple(map(order.index, sign)) for sign in signs]


def _telling(size: int, solution: list[int], signs: list[tuple[int, int]]) -> list[int]:
    """For each cell, how many numbers it would rule out in its neighbours, by the signs."""
    ruled_out = [0] * len(solution)
    for smaller, larger in signs:
        ruled_out[smaller] += solution[smaller]
        ruled_out[larger] += size + 1 - solution[larger]
    return ruled_out


def _clauses(shape: Square, signs: list[tuple[int, int]]) -> Iterator[list[int]]:
    digits = range(1, shape.size + 1)
    for smaller, larger in signs:
        low, high = ([shape.variable(cell, digit) for digit in digits] for cell in (smaller, larger))
        for index in range(shape.size):
            yield [-low[index], *high[index + 1 :]]
            yield [-high[index], *low[:index]]
