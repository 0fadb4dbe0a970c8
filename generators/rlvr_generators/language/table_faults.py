"""What can happen to a saved table, and how it is undone."""

from collections.abc import Sequence
from string import ascii_uppercase
from typing import NamedTuple

Table = list[list[int | None]]
KINDS = ("shift", "swap", "flip", "growth")


class Fault(NamedTuple):
    kind: str
    rows: range
    one: int = 0
    other: int = 0
    amount: int = 0

    def sentence(self) -> str:
        one, other = ascii_uppercase[self.one], ascii_uppercase[self.other]
        if self.kind == "shift":
            return (
                f"In row {self.rows.start + 1} and all below it, the cells shifted left by {self.amount}, wrapping "
                "round to the right."
            )
        if self.kind == "swap":
            return f"In rows 1 to {self.rows.stop}, columns {one} and {other} were swapped."
        if self.kind == "flip":
            return f"Column {one} was turned upside down."
        return f"Every number in column {one} grew by {self.amount}."

    def apply(self, table: Table, undo: bool = False) -> None:
        one, other, amount = self.one, self.other, -self.amount if undo else self.amount
        rows = table[self.rows.start : self.rows.stop]
        if self.kind == "shift":
            for row in rows:
                row[:] = row[amount:] + row[:amount]
        elif self.kind == "swap":
            for row in rows:
                row[one], row[other] = row[other], row[one]
        elif self.kind == "flip":
            for row, value in zip(rows, [row[one] for row in reversed(rows)], strict=True):
                row[one] = value
        else:
            for row in rows:
                if (value := row[one]) is not None:
                    row[one] = value + amount


class Saved(NamedTuple):
    """A damaged table, and the sum that is wanted from the original."""

    table: Table
    by_rows: bool
    faults: Sequence[Fault]
    summed: int
    tested: int
    floor: int

    def cells(self) -> list[int | None]:
        """In the order in which they are written out."""
        return [value for line in (self.table if self.by_rows else zip(*self.table, strict=True)) for value in line]

    def original(self) -> Table:
        table = [list(row) for row in self.table]
        for fault in reversed(self.faults):
            fault.apply(table, undo=True)
        return table

    def terms(self) -> list[int]:
        table = self.original()
        return [value for row in table if (value := row[self.summed]) and (row[self.tested] or 0) > self.floor]
