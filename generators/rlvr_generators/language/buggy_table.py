"""Repair a damaged table, then compute from it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any

from rlvr_generators.knobs import knob
from rlvr_generators.language.table_faults import KINDS, Fault, Saved, Table
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.language import buggy_table as cheap
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import listed, numbered
from rlvr_verifiers.general.numbers import Labelled

_IN_THE_SUM, _NEAR_MISS, _PASSES = 1, 2, 3
"""Marks on a number that is summed, on a tested number that is just too small, and on one that is large enough."""
_BOUNDS = [bound for bound in range(20, 60) if bound % 10]
"""None is round, so a rounded one will not do."""
_TRIES = 200
"""Draws in search of a problem in which everything matters. Some knobs allow none."""


@dataclass(frozen=True)
class BuggyTable(Task):
    """Undo stated faults in how a table was saved, and then add up part of it."""

    revision = 2
    grows_by = "length"
    example = "12345"
    measure_name = "cells times faults"
    deliberate_distractors = "the cells that were in neither of the two columns asked about"
    levels = LevelTable(
        rows=(3, 4, 9, 10, 11, 12, 14, 16, 19, 24),
        columns=(3, 3, 7, 7, 7, 7, 7, 7, 7, 8),
        faults=(1, 2, 8, 8, 8, 8, 8, 9, 9, 10),
    )

    rows: int = knob("rows", low=3, high=100)
    columns: int = knob("columns", low=3, high=12)
    faults: int = knob("faults, of which the last flattens the table", low=1, high=12)

    def generate(self, rng: Rng) -> Draft:
        # This is drawn once, so that the search below favours no number of rows.
        passing = rng.between(max(2, self.rows // 3), self.rows - 1) if self.faults > len(KINDS) else None
        for attempt in self.attempts():
            table, saved = self._draw(rng, passing)
            total = sum(terms := saved.terms())
            if len(terms) >= 2 and (attempt >= _TRIES or all(sum(each.terms()) != total for each in _misread(saved))):
                break
        names = ascii_uppercase[: self.columns]
        empty = [
            f"{names[at]}{number}"
            for number, row in enumerate(saved.table, 1)
            for at, cell in enumerate(row)
            if not cell
        ]
        faults = [
            *map(Fault.sentence, saved.faults),
            f"The table was written out {'row by row' if saved.by_rows else 'column by column'} as one list, skipping "
            f"the empty cells, which by then were: {listed(empty)}.",
        ]
        return Draft(
            question=(
                f"A table had rows 1 to {self.rows} from the top, and columns A to {names[-1]} from the left. B3 is "
                "the cell in column B and row 3. These things happened to it, in order. An empty cell moves like any "
                f"other, and stays empty.\n\n{numbered(faults)}\n\nThe list: {listed(filter(None, saved.cells()))}\n\n"
                f"In the original table, take the rows whose column {names[saved.tested]} held a number over "
                f"{saved.floor}. What is the sum of their numbers in column {names[saved.summed]}?"
            ),
            identity=(table, faults, saved.summed, saved.tested, saved.floor),
            answer=str(total),
            verifier=Labelled(total),
            measure=self.rows * self.columns * self.faults,
            worked_steps=[
                f"Row {n} was: {listed(value or 'empty' for value in row)}." for n, row in enumerate(table, 1)
            ],
            facts=saved,
        )

    def _draw(self, rng: Rng, passing: int | None) -> tuple[Table, Saved]:
        """The original table, and what became of it. Each fault is aimed at a cell that bears on the sum."""
        table: Table = [[rng.between(1, 99) for _ in range(self.columns)] for _ in range(self.rows)]
        for cell in rng.sample(range(self.rows * self.columns), self.rows * self.columns // 8):
            table[cell // self.columns][cell % self.columns] = None
        (summed, tested), floor = rng.sample(range(self.columns), 2), rng.choice(_BOUNDS)
        if passing:  # One number just fails and one just passes, so no other bound will do.
            numbers = [floor, floor + 1, *(rng.between(floor + 1, 99) for _ in range(passing - 1))]
            numbers += [rng.between(1, floor) for _ in range(self.rows - len(numbers))]
            for place, (row, number) in enumerate(zip(rng.shuffled(table), numbers, strict=True)):
                if place <= passing:
                    row[tested], row[summed] = number, rng.between(1, 99)
                elif row[tested]:
                    row[tested] = number
        damaged = [list(row) for row in table]
        marks: Table = [[None] * self.columns for _ in table]
        for row, marked in zip(table, marks, strict=True):
            if (value := row[tested] or 0) > floor:
                marked[summed], marked[tested] = _IN_THE_SUM, _PASSES
            elif value > floor - 20:
                marked[tested] = _NEAR_MISS
        faults = []
        for kind, aim in self._aimed_kinds(rng):
            cells = [(number, at) for number, row in enumerate(marks) for at, mark in enumerate(row) if mark == aim]
            faults.append(self._fault(rng, kind, *rng.choice(cells or [(0, summed)])))
            faults[-1].apply(damaged)
            if kind != "growth":
                faults[-1].apply(marks)
        return table, Saved(damaged, rng.chance(0.5), faults, summed, tested, floor)

    def _aimed_kinds(self, rng: Rng) -> list[tuple[str, int]]:
        """The kinds are dealt in turn. After the first round, three faults are aimed at the tested numbers."""
        aimed = [(kind, _IN_THE_SUM) for kind in rng.shuffled(KINDS) * self.faults]
        aimed[len(KINDS) : len(KINDS)] = [("growth", _NEAR_MISS), ("flip", _PASSES), ("swap", _PASSES)]
        return rng.shuffled(aimed[: self.faults - 1])

    def _fault(self, rng: Rng, kind: str, row: int, column: int) -> Fault:
        if kind == "shift":
            return Fault(kind, range(rng.between(1, max(1, row)), self.rows), amount=rng.between(1, self.columns - 1))
        if kind == "swap":
            one, other = rng.shuffled([column, (column + rng.between(1, self.columns - 1)) % self.columns])
            return Fault(kind, range(rng.between(max(2, min(row + 1, self.rows - 1)), self.rows - 1)), one, other)
        return Fault(kind, range(self.rows), column, amount=rng.between(5, 40) if kind == "growth" else 0)

    def invariant(self, identity: Any) -> object:
        """The numbers in the two columns asked about, whatever happened to them."""
        table, _, summed, tested, _ = identity
        return sorted((row[summed] or 0, row[tested] or 0) for row in table)

    def disguise(self, identity: Any, rng: Rng) -> object:
        table, faults, summed, tested, floor = identity
        order = rng.shuffled(range(self.columns))
        moved = [[row[at] for at in order] for row in rng.shuffled(table)]
        return moved, faults, order.index(summed), order.index(tested), floor

    def strategies(self) -> Sequence[Strategy]:
        return cheap.strategies()


def _misread(saved: Saved) -> Iterator[Saved]:
    for skipped in range(len(saved.faults)):
        yield saved._replace(faults=[fault for at, fault in enumerate(saved.faults) if at != skipped])
    if len(saved.faults) >= len(KINDS):
        yield from (misread(saved) for misread in cheap.MISREADINGS.values())
    if len(saved.faults) >= len(KINDS) + 3:
        yield from (misread(saved) for misread in cheap.FINER_MISREADINGS.values())
