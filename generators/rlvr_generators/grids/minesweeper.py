"""Minesweeper, as one deduction."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rlvr_generators.grids.lattice import lattice
from rlvr_generators.grids.marking import MarkingTask, solution_of
from rlvr_generators.grids.sifting import SiftedTask
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.grids.minesweeper import MinesweeperPuzzle, cheap_strategies
from rlvr_generators.task import Draft
from rlvr_generators.wording import drawn


@dataclass(frozen=True)
class Minesweeper(SiftedTask, MarkingTask):
    """Name every cell that must be a mine."""

    marked = "must be a mine"
    measure_name = "certain mines"
    partial_credit = "the right cells minus the wrong ones, above what two numbers at a time reveal"
    levels = LevelTable(
        size=(3, 4, 5, 6, 7, 11, 12, 13, 14, 16),
        mine_percent=(20, 25, 25, 27, 27, 28, 28, 28, 28, 28),
        open_percent=(80, 70, 62, 62, 62, 60, 60, 60, 60, 60),
        deep_mines=(0, 0, 0, 0, 1, 3, 3, 4, 4, 5),
    )

    size: int = knob("rows and columns", low=3, high=24)
    mine_percent: int = knob("of the cells", low=15, high=40)
    open_percent: int = knob("of the safe cells", low=40, high=90)
    deep_mines: int = knob(
        "certain mines that two numbers at a time do not reveal, as far as the grid allows", low=0, high=20, default=0
    )

    def attempt(self, rng: Rng) -> Draft:
        grid = lattice(self.size)
        for _ in self.attempts():
            mines = {cell for cell in grid.cells if rng.chance(self.mine_percent / 100)}
            safe = {cell: len(mines.intersection(grid.around[cell])) for cell in grid.cells if cell not in mines}
            counts = {cell: safe[cell] for cell in self._opened(rng, safe)}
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
        return self.draft(grid, puzzle, table, certain, [], len(certain), facts=facts)

    def _opened(self, rng: Rng, safe: dict[int, int]) -> list[int]:
        order = rng.shuffled(safe)
        if self.deep_mines:  # A 0 gives all its neighbours away, so those stay hidden.
            order.sort(key=lambda cell: not safe[cell])
        return sorted(order[: (len(order) * self.open_percent + rng.below(100)) // 100])

    def trials(self, draft: Draft, rng: Rng) -> Iterator[bool]:
        if self.size < 5:
            return
        facts: MinesweeperPuzzle = draft.facts
        certain = solution_of(draft)
        missed = len(certain) - facts.propagated(in_pairs=True)[0].bit_count()
        yield from (missed > found for found in range(self.deep_mines))
        # Some number is not met by certain mines, so no one arrangement is the answer.
        yield any(len(set(facts.hidden[cell]).intersection(certain)) < count for cell, count in facts.counts.items())
        for kind in facts.kinds:
            yield facts.certain_mines(certain, kind) != certain

    def cheap_answers(self, draft: Draft) -> list[list[int]]:
        return [draft.facts.likely_mines(in_pairs, share) for in_pairs in (False, True) for share in (0.6, 1)]

    def strategies(self) -> Sequence[Strategy]:
        return cheap_strategies()
