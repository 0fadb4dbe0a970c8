"""The steps and questions of a query on a table of orders."""

from collections.abc import Sequence
from typing import Any, NamedTuple

Row = dict[str, Any]
STEPS = {
    "drop": "Drop the rows whose {label} is {value}.",
    "keep": "Keep the rows whose {number} is at least {amount} or whose {label} is not {value}.",
    "add": "Where the {label} is {value}, add the row's {other} to its {number}.",
    "rank": "Rank the rows by {number} from the highest, with the lower id first in a tie, and drop the first "
    "{amount}.",
    "lowest": "Drop every row that has the lowest {number} of its {label}, even if it is the only one.",
    "double": "Where a row's {number} is over the mean {number} of its {label}, double its {other}.",
}
QUESTIONS = {
    "sum": "what is the sum of {number}?",
    "products": "what is the sum of {number} times {other}?",
    "largest": "add up {number} within each {label}. What is the largest of those totals?",
}


class Step(NamedTuple):
    kind: str
    label: str
    """The column that groups the rows. If it is empty, they are one group, and all of them have the `value`."""
    value: str
    number: str
    other: str
    amount: int

    def sentence(self) -> str:
        return STEPS[self.kind].format_map(self._asdict())

    def apply(self, rows: list[Row]) -> list[Row]:
        kind, label, value, number, other, amount = self
        if kind == "drop":
            return [row for row in rows if row.get(label, value) != value]
        if kind == "keep":
            return [row for row in rows if row[number] >= amount or row.get(label, value) != value]
        if kind == "add":
            return [row | {number: row[number] + row[other]} if row.get(label, value) == value else row for row in rows]
        if kind == "rank":
            gone = {row["id"] for row in sorted(rows, key=lambda row: -row[number])[:amount]}
            return [row for row in rows if row["id"] not in gone]
        groups = _groups(rows, label, number)
        if kind == "lowest":
            lowest = {name: min(values) for name, values in groups.items()}
            return [row for row in rows if row[number] > lowest[row.get(label)]]
        # A whole number is over a mean if it is over the mean's whole part.
        means = {name: sum(values) // len(values) for name, values in groups.items()}
        return [row | {other: 2 * row[other]} if row[number] > means[row.get(label)] else row for row in rows]


class Question(NamedTuple):
    kind: str
    label: str
    number: str
    other: str

    def sentence(self) -> str:
        return QUESTIONS[self.kind].format_map(self._asdict())

    def answer(self, rows: list[Row]) -> int:
        if self.kind == "largest":
            return max(map(sum, _groups(rows, self.label, self.number).values()), default=0)
        return sum([row[self.number] * (row[self.other] if self.kind == "products" else 1) for row in rows])


class Query(NamedTuple):
    table: list[Row]
    steps: Sequence[Step]
    question: Question

    def answer(self, steps: Sequence[Step]) -> int:
        """With these steps in place of the stated ones."""
        rows = self.table
        for step in steps:
            rows = step.apply(rows)
        return self.question.answer(rows)


def _groups(rows: list[Row], label: str, number: str) -> dict[str | None, list[int]]:
    groups: dict[str | None, list[int]] = {}
    for row in rows:
        groups.setdefault(row.get(label), []).append(row[number])
    return groups
