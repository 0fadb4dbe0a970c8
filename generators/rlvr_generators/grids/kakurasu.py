"""Kakurasu."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from math import log2, prod
from typing import Any

from rlvr_generators.grids.lattice import lattice
from rlvr_generators.grids.marking import ShadingTask
from rlvr_generators.grids.odds import check_odds, deep_puzzle, odds_knob
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.grids.counting import by_listing, by_weighing
from rlvr_generators.strategies.grids.filling import lines_of
from rlvr_generators.strategies.grids.kakurasu import STRATEGIES, Facts, network, ways
from rlvr_generators.task import Draft
from rlvr_generators.uniqueness import Rules
from rlvr_generators.wording import listed

_FEWEST_DEEP_CELLS = 36
_TRIES = 40
_MOST_LINES = 16
"""Beyond this, ambiguous sums hardly ever have one solution."""


@dataclass(frozen=True)
class Kakurasu(ShadingTask):
    """Shade cells so that their positions add up to each line's sum. It has exactly one solution."""

    revision = 2
    measure_name = "cells, plus bits of choice in the lines"
    partial_credit = "the right cells minus the wrong ones, and with `odds` only above what needs no case split"
    levels = LevelTable(
        rows=(3, 4, 5, 6, 6, 7, 6, 7, 7, 8),
        columns=(4, 4, 5, 6, 7, 7, 9, 8, 9, 8),
        ambiguous=lambda level: level >= 2,
        odds=(1, 1, 1, 1, 1, 24, 28, 32, 32, 32),
    )

    rows: int = knob("rows", low=2, high=10)
    columns: int = knob("columns", low=2, high=10)
    ambiguous: bool = knob("lines get the sums that most ways reach, and no cell is revealed", default=False)
    odds: int = odds_knob()

    def implied_knobs(self, given: Mapping[str, Any]) -> dict[str, Any]:
        sides = [given.get("rows", self.rows), given.get("columns", self.columns)]
        ambiguous = given.get("ambiguous", self.ambiguous and min(sides) >= 5 and sum(sides) <= _MOST_LINES)
        return {"ambiguous": ambiguous, "odds": self.odds if ambiguous and prod(sides) >= _FEWEST_DEEP_CELLS else 1}

    def validate(self) -> None:
        check_odds(self.odds, self.rows * self.columns, _FEWEST_DEEP_CELLS)
        if self.ambiguous and self.rows + self.columns > _MOST_LINES:
            raise ValueError(f"ambiguous needs at most {_MOST_LINES} rows and columns together")

    def generate(self, rng: Rng) -> Draft:
        facts, shading, floor = deep_puzzle(
            self._puzzle, network, self.odds, _TRIES, rng, by_weighing(network), by_listing(network)
        )
        across, down = facts.sums[: self.rows], facts.sums[self.rows :]
        puzzle = (
            f"Solve this Kakurasu. Shade cells in a grid of {self.rows} rows and {self.columns} columns, both "
            "numbered from 1. A row's sum adds up the column numbers of its shaded cells. A column's sum adds up "
            f"the row numbers of its shaded cells.\n\nRow sums, from the top: {listed(across)}\n"
            f"Column sums, from the left: {listed(down)}"
        )
        choices = [ways(self.columns)[total] for total in across] + [ways(self.rows)[total] for total in down]
        draft = self.draft(
            lattice(self.rows, self.columns),
            puzzle,
            identity=(across, down),
            cells=[cell for cell, bit in enumerate(shading, 1) if bit],
            hints=[cell + 1 for cell in facts.revealed],
            measure=len(shading) + sum(log2(len(line)) for line in choices),
            facts=facts,
        )
        return replace(draft, credit_floor=floor)

    def _puzzle(self, rng: Rng) -> tuple[Facts, list[int]]:
        for _ in self.attempts():
            shading, sums = self._shading(rng)
            revealed = self._revealed(rng, shading, sums)
            if revealed is not None and 6 * len(revealed) < sum(shading):
                break
        return Facts(self.rows, self.columns, sums, revealed or []), shading

    def _shading(self, rng: Rng) -> tuple[list[int], list[int]]:
        """Each cell as 1 or 0, and the sums of the rows and columns."""
        rows, columns = self.rows, self.columns
        shading = [int(rng.chance(0.5)) for _ in range(rows * columns)]
        lines = lines_of(rows, columns)
        sums = [sum([worth for worth, cell in enumerate(line, 1) if shading[cell]]) for line in lines]
        wanted = [_common_sums(len(line)) for line in lines]
        for _ in range(len(shading) if self.ambiguous else 0):
            if not (
                plain := [line for line, total, common in zip(lines, sums, wanted, strict=True) if total not in common]
            ):
                break
            cell = rng.choice(rng.choice(plain))
            (row, column), change = divmod(cell, columns), 1 - 2 * shading[cell]
            shading[cell] += change
            sums[row] += change * (column + 1)
            sums[rows + column] += change * (row + 1)
        return shading, sums

    def _revealed(self, rng: Rng, shading: list[int], sums: list[int]) -> list[int] | None:
        """The shaded cells that one solution needs to be shown, or None if it needs some and none may be."""
        if self.rows + self.columns <= _MOST_LINES and _is_unique(sums[: self.rows], sums[self.rows :]):
            return []
        if self.ambiguous:
            return None
        with Rules(len(shading)) as rules:
            for line, total in zip(lattice(self.rows, self.columns).lines, sums, strict=True):
                options = [
                    [c if bit else -c for c, bit in zip(line, way, strict=True)] for way in ways(len(line))[total]
                ]
                chosen = rules.one_of(options)
                for literal in (*line, *(-cell for cell in line)):
                    rules.add([[-literal, *(c for c, way in zip(chosen, options, strict=True) if literal in way)]])
            hints, _ = rules.pin(rng.shuffled(cell for cell, bit in enumerate(shading, 1) if bit))
        return sorted(cell - 1 for cell in hints)

    def strategies(self) -> Sequence[Strategy]:
        return STRATEGIES

    def invariant(self, identity: Any) -> object:
        """The grid may be transposed, and shaded cells exchanged with the others."""
        (across, down), _ = identity
        return min(sorted([across, down]), sorted(_unshaded(across, down)))

    def disguise(self, identity: Any, rng: Rng) -> object:
        (across, down), given = identity
        if not given and rng.chance(0.5):
            across, down = _unshaded(across, down)
        return (down, across), [cell[::-1] for cell in given]


def _is_unique(across: list[int], down: list[int]) -> bool:
    """Whether only one shading has these sums. What the rows still lack is packed into a number, with a byte for each.

    Only the odd columns change the last bit of a row's sum, so they are matched on those bits alone. Then come columns
    2, 6 and 10 for the next bit, and so on. The top bit of a byte stays set unless its row is overfull.
    """
    ones = int.from_bytes([1] * len(across))
    tops = 0x80 * ones
    lacking = [tops + int.from_bytes(across)]
    for bit in (1, 2, 4, 8):
        worths, added = range(bit, len(down) + 1, 2 * bit), [0]
        for index, worth in enumerate(worths):
            moves = [worth * way for way in _packed_ways(len(across), down[worth - 1])]
            if index < len(worths) // 2:
                lacking = [left - move for left in lacking for move in moves]
            else:
                added = [total + move for total in added for move in moves]
        by_bits = defaultdict(list)
        for total in added:
            by_bits[total & bit * ones].append(total)
        lefts = [left - total for left in lacking for total in by_bits.get(left & bit * ones, ())]
        lacking = [left for left in lefts if left & tops == tops]
    return lacking.count(tops) == 1


@cache
def _packed_ways(length: int, total: int) -> list[int]:
    return [int.from_bytes(way) for way in ways(length)[total]]


@cache
def _common_sums(length: int) -> set[int]:
    most = max(map(len, ways(length).values()))
    return {total for total, reaching in ways(length).items() if 3 * len(reaching) >= 2 * most}


def _unshaded(across: list[int], down: list[int]) -> list[list[int]]:
    """The sums of the cells that are not shaded."""
    return [[sum(range(len(other) + 1)) - total for total in sums] for sums, other in ((across, down), (down, across))]
