"""Multi-step questions on a table."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import listed, numbered
from rlvr_verifiers.general.numbers import Labelled

Row = dict[str, Any]
Step = Callable[[list[Row]], list[Row]]
_LABELS = {"region": ("north", "south", "east", "west"), "product": ("lamp", "rope", "tent", "vase", "drum")}
_NUMBERS = {"price": 99, "units": 40, "days": 30}


@dataclass(frozen=True)
class TableQuery(Task):
    """Filter, update, rank and group a table of orders in several steps, and work out one number."""

    example = "12345"
    measure_name = "rows times steps"
    levels = LevelTable(rows=(4, 6, 8, 12, 16, 22, 30, 42, 60, 90), steps=(1, 1, 2, 2, 3, 4, 5, 6, 7, 9))

    rows: int = knob("rows", low=4, high=500)
    steps: int = knob("steps before the last", low=1, high=15)

    def generate(self, rng: Rng) -> Draft:
        for _ in self.attempts():
            table: list[Row] = [
                {"id": number}
                | {name: rng.choice(values) for name, values in _LABELS.items()}
                | {name: rng.between(1, most) for name, most in _NUMBERS.items()}
                for number in range(1, self.rows + 1)
            ]
            rows, steps, working = table, [], []
            for _ in range(self.steps):
                for _ in self.attempts():
                    text, step = _step(rng, rows)
                    if (after := step(rows)) != rows and len(after) >= max(2, len(rows) // 2):
                        break
                rows = after
                steps.append(text)
                working.append(f"The rows left have the ids {listed(row['id'] for row in rows)}.")
            question, result_of = _question(rng)
            skimmed = [table, step(table)] if self.steps > 1 else [table]  # With no step, and with the last alone.
            if (value := result_of(rows)) not in (int(self.example), *map(result_of, skimmed)):
                break
        text = "\n".join(",".join(map(str, line)) for line in (table[0], *(row.values() for row in table)))
        return Draft(
            question=(
                f"Here is a table of orders.\n\n{text}\n\nCarry out these steps in order. Each sees only the rows and "
                f"values that the step before it left.\n\n{numbered(steps)}\n\nFor the rows that remain, {question}"
            ),
            identity=(text, steps, question),
            answer=str(value),
            verifier=Labelled(value),
            measure=self.rows * self.steps,
            worked_steps=working,
        )


def _step(rng: Rng, rows: list[Row]) -> tuple[str, Step]:
    label, (number, other), model = rng.choice(list(_LABELS)), rng.sample(list(_NUMBERS), 2), rng.choice(rows)
    value, bound, count = model[label], model[number], rng.between(1, 1 + len(rows) // 4)

    def without_highest(rows: list[Row]) -> list[Row]:
        gone = sorted(rows, key=lambda row: -row[number])[:count]
        return [row for row in rows if row not in gone]

    def without_lowest(rows: list[Row]) -> list[Row]:
        groups = _groups(rows, label, number)
        return [row for row in rows if row[number] > min(groups[row[label]])]

    def doubled_over_mean(rows: list[Row]) -> list[Row]:
        groups = _groups(rows, label, number)
        over = [row[number] * len(groups[row[label]]) > sum(groups[row[label]]) for row in rows]
        return [row | {other: row[other] * (1 + doubled)} for row, doubled in zip(rows, over, strict=True)]

    steps: dict[str, Step] = {
        f"Drop the rows whose {label} is {value}.": lambda rows: [row for row in rows if row[label] != value],
        f"Keep the rows whose {number} is at least {bound} or whose {label} is not {value}.": lambda rows: [
            row for row in rows if row[number] >= bound or row[label] != value
        ],
        f"Where the {label} is {value}, add the row's {other} to its {number}.": lambda rows: [
            row | {number: row[number] + row[other]} if row[label] == value else row for row in rows
        ],
        f"Rank the rows by {number} from the highest, with the lower id first in a tie, and drop the first {count}.": (
            without_highest
        ),
        f"Drop every row that has the lowest {number} of its {label}, even if it is the only one.": without_lowest,
        f"Where a row's {number} is over the mean {number} of its {label}, double its {other}.": doubled_over_mean,
    }
    return rng.choice(list(steps.items()))


def _question(rng: Rng) -> tuple[str, Callable[[list[Row]], int]]:
    label, (number, other) = rng.choice(list(_LABELS)), rng.sample(list(_NUMBERS), 2)
    questions: dict[str, Callable[[list[Row]], int]] = {
        f"what is the sum of {number}?": lambda rows: sum(row[number] for row in rows),
        f"what is the sum of {number} times {other}?": lambda rows: sum(row[number] * row[other] for row in rows),
        f"add up {number} within each {label}. What is the largest of those totals?": lambda rows: max(
            map(sum, _groups(rows, label, number).values())
        ),
    }
    return rng.choice(list(questions.items()))


def _groups(rows: list[Row], label: str, number: str) -> dict[str, list[int]]:
    return {name: [row[number] for row in rows if row[label] == name] for name in _LABELS[label]}
