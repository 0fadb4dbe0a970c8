"""Repair a damaged table, then compute from it."""

from dataclasses import dataclass
from string import ascii_uppercase

from rlvr_generators.grids.lattice import lattice
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import listed, numbered
from rlvr_verifiers.general.numbers import Labelled

Table = list[list[int | None]]


@dataclass(frozen=True)
class BuggyTable(Task):
    """Undo stated faults in how a table was saved, and then add up part of it."""

    example = "12345"
    measure_name = "cells times faults"
    levels = LevelTable(
        rows=(3, 4, 4, 5, 6, 8, 10, 13, 17, 24),
        columns=(3, 3, 3, 4, 4, 5, 5, 6, 7, 8),
        faults=(1, 1, 2, 2, 3, 3, 4, 5, 6, 7),
    )

    rows: int = knob("rows", low=3, high=100)
    columns: int = knob("columns", low=3, high=12)
    faults: int = knob("faults, of which the last flattens the table", low=1, high=12)

    def generate(self, rng: Rng) -> Draft:
        grid, names = lattice(self.rows, self.columns), ascii_uppercase[: self.columns]
        for _ in self.attempts():
            table: Table = [[rng.between(1, 99) for _ in names] for _ in range(self.rows)]
            for row, column in grid.places(rng.sample(grid.cells, len(grid.cells) // 8)):
                table[row - 1][column - 1] = None
            summed, tested = rng.sample(range(self.columns), 2)
            floor = rng.between(20, 60)
            damaged = [list(row) for row in table]
            faults = [_damage(rng, damaged, names) for _ in range(self.faults - 1)]
            terms, unrepaired = (
                [value for row in each if (value := row[summed]) and (row[tested] or 0) > floor]
                for each in (table, damaged)
            )
            if len(terms) >= 2 and not (faults and sum(terms) == sum(unrepaired)):
                break
        empty = [(r, c) for r, row in enumerate(damaged, 1) for c, value in enumerate(row, 1) if value is None]
        by_rows = rng.chance(0.5)
        values = [value for line in (damaged if by_rows else zip(*damaged, strict=True)) for value in line if value]
        faults.append(
            f"The table was written out {'row by row' if by_rows else 'column by column'} as one list, skipping the "
            f"empty cells, which by then were: {listed(f'{names[column - 1]}{row}' for row, column in empty)}."
        )
        return Draft(
            question=(
                f"A table had rows 1 to {self.rows} from the top, and columns A to {names[-1]} from the left. B3 is "
                "the cell in column B and row 3. These things happened to it, in order. An empty cell moves like any "
                f"other, and stays empty.\n\n{numbered(faults)}\n\nThe list: {listed(values)}\n\n"
                f"In the original table, take the rows whose column {names[tested]} held a number over {floor}. What "
                f"is the sum of their numbers in column {names[summed]}?"
            ),
            identity=(table, faults, summed, tested, floor),
            answer=str(sum(terms)),
            verifier=Labelled(sum(terms)),
            measure=len(grid.cells) * self.faults,
            worked_steps=[
                f"Row {n} was: {listed(value or 'empty' for value in row)}." for n, row in enumerate(table, 1)
            ],
        )


def _damage(rng: Rng, table: Table, names: str) -> str:
    (one, other), first = rng.sample(range(len(names)), 2), rng.between(2, len(table))
    amount, kind = rng.between(1, len(names) - 1), rng.below(4)
    if kind == 0:
        table[first - 1 :] = [row[amount:] + row[:amount] for row in table[first - 1 :]]
        return f"In row {first} and all below it, the cells shifted left by {amount}, wrapping round to the right."
    if kind == 1:
        for row in table[:first]:
            row[one], row[other] = row[other], row[one]
        return f"In rows 1 to {first}, columns {names[one]} and {names[other]} were swapped."
    if kind == 2:
        for row, value in zip(table, [row[one] for row in reversed(table)], strict=True):
            row[one] = value
        return f"Column {names[one]} was turned upside down."
    amount = rng.between(5, 40)
    for row in table:
        row[one] = (value := row[one]) and value + amount
    return f"Every number in column {names[one]} grew by {amount}."
