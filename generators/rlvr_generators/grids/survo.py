"""Survo puzzles."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from rlvr_generators.grids.likeness import complement, rows_of
from rlvr_generators.grids.marking import WHOLE_GRID
from rlvr_generators.grids.odds import PARTIAL_CREDIT, cheap_credit, check_odds, implied_odds, odds_knob
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.grids.filling import lines_of
from rlvr_generators.strategies.grids.sums import Facts, network
from rlvr_generators.strategies.grids.survo import STRATEGIES
from rlvr_generators.strategies.propagation import mask_of, values_in
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import drawn, listed
from rlvr_verifiers.general.grid import Grid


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
        odds=(1, 1, 1, 1, 1, 5, 6, 7, 7, 12),
    )

    rows: int = knob("rows", low=2, high=6)
    columns: int = knob("columns", low=2, high=6)
    blank_percent: int = knob("of the cells; fewer where one solution needs it", low=25, high=75)
    odds: int = odds_knob()

    def implied_knobs(self, given: Mapping[str, Any]) -> dict[str, Any]:
        return implied_odds(self.odds, given)

    def validate(self) -> None:
        check_odds(self.odds, self.rows * self.columns, fewest=16)

    def generate(self, rng: Rng) -> Draft:
        count, lines = self.rows * self.columns, lines_of(self.rows, self.columns)
        for _ in self.attempts():
            numbers = rng.shuffled(range(1, count + 1))
            blanks = self._blanks(rng, numbers)
            missing = [numbers[cell] for cell in blanks]
            puzzle = [0 if number in missing else number for number in numbers]
            sums = [sum(numbers[line.start : line.stop : line.step]) for line in lines]
            facts = Facts(self.columns, puzzle, sorted(missing), sums)
            if (floor := cheap_credit(network, facts, missing, self.odds, rng)) < 1:
                break
        rows = rows_of(numbers, self.columns)
        return Draft(
            question=(
                f"Solve this Survo puzzle. Replace each _ so that the grid holds each number from 1 to {count} "
                "exactly once, and the rows and columns have these sums.\n\n"
                f"{drawn(rows_of([number or '_' for number in puzzle], self.columns))}\n\n"
                f"Row sums, from the top: {listed(sums[: self.rows])}\n"
                f"Column sums, from the left: {listed(sums[self.rows :])}\n\n{WHOLE_GRID} Leave the sums out."
            ),
            identity=(rows_of(puzzle, self.columns), sums),
            answer=drawn(rows),
            verifier=Grid(rows, [cell for cell in range(count) if puzzle[cell]], choices=len(blanks)),
            measure=count + len(blanks),
            facts=facts,
            credit_floor=floor,
        )

    def _blanks(self, rng: Rng, numbers: list[int]) -> list[int]:
        wanted, blanks = -(-len(numbers) * self.blank_percent // 100), 0
        for cell in rng.shuffled(range(len(numbers))):
            lines = _tangled(self.rows, self.columns, blanks | 1 << cell)
            if not any(cell in line for line in lines) or not _can_differ(lines, numbers, cell):
                blanks |= 1 << cell
                if blanks.bit_count() == wanted:
                    break
        return values_in(blanks)

    def strategies(self) -> Sequence[Strategy]:
        return STRATEGIES

    def invariant(self, identity: Any) -> object:
        """Rows and columns may be reordered or exchanged, and the numbers counted from the other end."""
        rows, sums = identity
        mirror = len(rows) * len(rows[0]) + 1
        # Measured from the middle, the numbers of the complement differ only in sign.
        lines = [
            (2 * total - mirror * len(line), [2 * number - mirror for number in line if number])
            for line, total in zip([*rows, *zip(*rows, strict=True)], sums, strict=True)
        ]
        return mirror, sorted([(abs(total), total * sum(line), *sorted(map(abs, line))) for total, line in lines])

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


@lru_cache(maxsize=1 << 12)
def _tangled(height: int, width: int, blanks: int) -> list[list[int]]:
    """The blanks of each line that are left once every line with a single blank has been filled in."""
    lines = [[cell for cell in line if blanks >> cell & 1] for line in lines_of(height, width)]
    if alone := mask_of(line[0] for line in lines if len(line) == 1):
        return _tangled(height, width, blanks ^ alone)
    return [line for line in lines if line]


def _can_differ(lines: list[list[int]], numbers: list[int], newest: int) -> bool:
    """Whether a solution has another number in the newest blank. True also if the search runs out of steps."""
    plan: list[tuple[int, list[tuple[int, bool]]]] = []
    waiting = [list(line) for line in lines]
    while any(waiting):  # Lines that are nearly full come first, since their last cell is forced.
        cell = min(filter(None, waiting), key=lambda line: (len(line), newest not in line))[0]
        plan.append((cell, [(index, len(line) == 1) for index, line in enumerate(waiting) if cell in line]))
        waiting = [[other for other in line if other != cell] for line in waiting]
    left, pool = [sum(numbers[cell] for cell in line) for line in lines], {numbers[cell] for cell, _ in plan}
    steps = 3_000

    def search(depth: int) -> bool:
        nonlocal steps
        if depth == len(plan) or (steps := steps - 1) < 0:
            return True
        cell, ((row, ends_row), (column, ends_column)) = plan[depth]
        for number in [left[row]] if ends_row else [left[column]] if ends_column else sorted(pool):
            fits = number in pool and number <= left[row] and (number == left[column] or not ends_column)
            if fits and number <= left[column] and (cell != newest or number != numbers[cell]):
                pool.remove(number)
                left[row], left[column] = left[row] - number, left[column] - number
                if search(depth + 1):
                    return True
                left[row], left[column] = left[row] + number, left[column] + number
                pool.add(number)
        return False

    return search(0)
