"""Minesweeper, as one deduction."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rlvr_generators.grids.lattice import cells_in, lattice
from rlvr_generators.grids.marking import MarkingTask, solution_of
from rlvr_generators.grids.sifting import SiftedTask
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.grids.minesweeper import MinesweeperPuzzle, cheap_strategies
from rlvr_generators.task import Draft
from rlvr_generators.wording import drawn

_MANY_DEEP_MINES, _SPLIT_PERCENT = 3, 6
"""From so many `deep_mines`, this share of the certain mines must need a case split: no sum of counts reveals them."""


class _Lot(NamedTuple):
    """What is drawn for one cell. The safe cells of the lowest ranks are opened."""

    is_mine: bool
    rank: float


@dataclass(frozen=True)
class _Position(Draft):
    lots: Mapping[int, _Lot] = field(default_factory=dict, compare=False, repr=False)


@dataclass(frozen=True)
class Minesweeper(SiftedTask, MarkingTask):
    """Name every cell that must be a mine."""

    marked = "must be a mine"
    measure_name = "certain mines"
    partial_credit = "the right cells minus the wrong ones, above what follows with no case split"
    levels = LevelTable(
        size=(3, 4, 5, 6, 7, 10, 11, 12, 13, 14),
        mine_percent=(20, 25, 25, 27, 27, 30, 30, 30, 30, 30),
        open_percent=(80, 70, 62, 62, 62, 48, 48, 48, 48, 48),
        deep_mines=(0, 0, 0, 0, 1, 3, 3, 4, 4, 5),
    )

    size: int = knob("rows and columns", low=3, high=24)
    mine_percent: int = knob("of the cells", low=15, high=40)
    open_percent: int = knob("of the safe cells", low=40, high=90)
    deep_mines: int = knob(
        "certain mines that two numbers at a time do not reveal, as far as the grid allows", low=0, high=20, default=0
    )

    def attempt(self, rng: Rng) -> Draft:
        return self._redrawn({}, lattice(self.size).cells, rng)

    def varied(self, draft: Draft, rng: Rng) -> Draft:
        """Deep mines come in small clusters, so half of the rows are kept, and the others may bring one more."""
        if self.deep_mines < _MANY_DEEP_MINES:
            return self.attempt(rng)
        assert isinstance(draft, _Position)
        cells, top = list(draft.lots), self.size * rng.below(self.size)
        return self._redrawn(draft.lots, (2 * cells)[top : top + self.size * (self.size // 2)], rng)

    def _redrawn(self, kept: Mapping[int, _Lot], cells: Sequence[int], rng: Rng) -> _Position:
        grid = lattice(self.size)
        for _ in self.attempts():
            lots = {**kept, **{cell: _Lot(rng.chance(self.mine_percent / 100), rng.random()) for cell in cells}}
            mines = {cell for cell in grid.cells if lots[cell].is_mine}
            safe = {cell: len(mines.intersection(grid.around[cell])) for cell in grid.cells if cell not in mines}
            counts = {cell: safe[cell] for cell in self._opened(rng, safe, lots)}
            facts = MinesweeperPuzzle(grid, counts)
            certain = facts.certain_mines(sorted(mines))
            if certain and (self.size < 5 or len(certain) >= 3):
                break
        table = grid.table({cell: str(count) for cell, count in counts.items()}, "?")
        puzzle = (
            "In this Minesweeper position, a number is a safe cell, and counts the mines among the up to eight cells "
            "around it. Each ? may or may not hide a mine, and the total is unknown. A cell must be a mine if it is "
            f"one in every arrangement that fits the numbers.\n\n{drawn(table)}"
        )
        return _Position(**vars(self.draft(grid, puzzle, table, certain, [], len(certain), facts=facts)), lots=lots)

    def _opened(self, rng: Rng, safe: dict[int, int], lots: Mapping[int, _Lot]) -> list[int]:
        order = sorted(safe, key=lots.__getitem__)
        if self.deep_mines:  # A 0 gives all its neighbours away, so those stay hidden.
            order.sort(key=lambda cell: not safe[cell])
        return sorted(order[: (len(order) * self.open_percent + rng.below(100)) // 100])

    def trials(self, draft: Draft, rng: Rng) -> Iterator[bool]:
        if self.size < 5:
            return
        facts: MinesweeperPuzzle = draft.facts
        certain = solution_of(draft)
        missed = len(certain) - facts.by_pairs[0].bit_count()
        yield from (missed > found for found in range(self.deep_mines))
        if self.deep_mines >= _MANY_DEEP_MINES:
            needing_a_split = len(certain) - facts.by_all_sums.bit_count()
            yield needing_a_split > 0
            yield 100 * needing_a_split >= _SPLIT_PERCENT * len(certain)
        # Some number is not met by certain mines, so no one arrangement is the answer.
        yield any(len(set(facts.hidden[cell]).intersection(certain)) < count for cell, count in facts.counts.items())
        for kind in facts.kinds:
            yield facts.certain_without(kind, certain) != certain

    def cheap_answers(self, draft: Draft) -> list[list[int]]:
        facts: MinesweeperPuzzle = draft.facts
        answers = [facts.likely_mines(in_pairs, share) for in_pairs in (False, True) for share in (0.6, 1)]
        if self.deep_mines >= _MANY_DEEP_MINES:
            answers.append(cells_in(facts.by_all_sums))
        return answers

    def strategies(self) -> Sequence[Strategy]:
        return cheap_strategies()
