"""Survo puzzles."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from rlvr_generators.grids.likeness import complement, rows_of
from rlvr_generators.grids.marking import WHOLE_GRID
from rlvr_generators.grids.odds import PARTIAL_CREDIT, check_odds, deep_puzzle, odds_knob
from rlvr_generators.grids.survo_blanks import blanked
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.grids.counting import by_listing, by_weighing
from rlvr_generators.strategies.grids.sums import Facts, network
from rlvr_generators.strategies.grids.survo import STRATEGIES
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import drawn, listed
from rlvr_verifiers.general.grid import Grid

_FEWEST_DEEP_CELLS = 16
_TRIES = 25


@dataclass(frozen=True)
class Survo(Task):
    """Place the missing numbers so that rows and columns reach their sums. It has exactly one solution."""

    revision = 2
    default_format = "tags"
    example = "5 2 ...\n1 6 ...\n..."
    measure_name = "cells, plus blanks"
    partial_credit = PARTIAL_CREDIT
    levels = LevelTable(
        rows=(2, 3, 3, 4, 3, 4, 4, 5, 5, 5),
        columns=(3, 3, 5, 4, 6, 5, 5, 5, 6, 6),
        blank_percent=(30, 45, 75, 75, 75, 65, 70, 60, 53, 60),
        odds=(1, 1, 1, 1, 1, 6, 7, 8, 9, 14),
    )

    rows: int = knob("rows", low=2, high=6)
    columns: int = knob("columns", low=2, high=6)
    blank_percent: int = knob("of the cells; fewer where one solution needs it", low=25, high=75)
    odds: int = odds_knob()

    def implied_knobs(self, given: Mapping[str, Any]) -> dict[str, Any]:
        cells = given.get("rows", self.rows) * given.get("columns", self.columns)
        can_be_deep = cells >= _FEWEST_DEEP_CELLS and given.get("blank_percent", self.blank_percent) >= 50
        return {"odds": self.odds if can_be_deep else 1}

    def validate(self) -> None:
        check_odds(self.odds, self.rows * self.columns, _FEWEST_DEEP_CELLS)

    def generate(self, rng: Rng) -> Draft:
        facts, missing, floor = deep_puzzle(
            self._puzzle, network, self.odds, _TRIES, rng, by_weighing(network), by_listing(network)
        )
        width, puzzle, _, sums = facts
        filled = iter(missing)
        numbers = [number or next(filled) for number in puzzle]
        picture = _picture(self.rows, width)
        return Draft(
            question=(
                f"Solve this Survo puzzle. Replace each _ so that the grid holds each number from 1 to {len(puzzle)} "
                "exactly once, and the rows and columns have these sums.\n\n"
                f"{picture % tuple([number or '_' for number in puzzle])}\n\n"
                f"Row sums, from the top: {listed(sums[: self.rows])}\n"
                f"Column sums, from the left: {listed(sums[self.rows :])}\n\n{WHOLE_GRID} Leave the sums out."
            ),
            identity=(rows_of(puzzle, width), sums),
            answer=picture % tuple(numbers),
            verifier=Grid(rows_of(numbers, width), [cell for cell, n in enumerate(puzzle) if n], choices=len(missing)),
            measure=len(puzzle) + len(missing),
            facts=facts,
            credit_floor=floor,
        )

    def _puzzle(self, rng: Rng) -> tuple[Facts, list[int]]:
        """The solution is the number of each blank."""
        count, width = self.rows * self.columns, self.columns
        numbers = rng.shuffled(range(1, count + 1))
        puzzle = blanked(rng, numbers, width, -(-count * self.blank_percent // 100))
        missing = [number for cell, number in enumerate(numbers) if not puzzle[cell]]
        sums = [sum(numbers[start : start + width]) for start in range(0, count, width)]
        sums += [sum(numbers[start::width]) for start in range(width)]
        return Facts(width, puzzle, sorted(missing), sums), missing

    def strategies(self) -> Sequence[Strategy]:
        return STRATEGIES

    def invariant(self, identity: Any) -> object:
        """Rows and columns may be reordered or exchanged, and the numbers counted from the other end."""
        rows, sums = identity
        mirror = len(rows) * len(rows[0]) + 1
        # Measured from the middle, the numbers of the complement differ only in sign.
        given = [[number and 2 * number - mirror for number in row] for row in rows]
        lines = zip([*given, *zip(*given, strict=True)], sums, strict=True)
        return mirror, sorted([abs(2 * total - mirror * len(line) + 1_000 * sum(line)) for line, total in lines])

    def disguise(self, identity: Any, rng: Rng) -> object:
        rows, sums = identity
        height, width = len(rows), len(rows[0])
        if rng.chance(0.5):
            rows = [complement(row, height * width) for row in rows]
            lengths = [width] * height + [height] * width
            sums = [(height * width + 1) * length - total for length, total in zip(lengths, sums, strict=True)]
        down, across = rng.shuffled(range(height)), rng.shuffled(range(width))
        transposed = [[rows[row][column] for row in down] for column in across]
        return transposed, [sums[height + column] for column in across] + [sums[row] for row in down]


@cache
def _picture(height: int, width: int) -> str:
    return drawn([["%s"] * width] * height)
