"""Multi-step questions on a table."""

from dataclasses import dataclass
from typing import Any

from rlvr_generators.knobs import knob
from rlvr_generators.levels import TabledTask
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft
from rlvr_generators.wording import listed, numbered
from rlvr_verifiers.general.number import Number

Row = dict[str, Any]
_LABELS = {"region": ("north", "south", "east", "west"), "product": ("lamp", "rope", "tent", "vase", "drum")}
_NUMBERS = {"price": 99, "units": 40, "days": 30}


@dataclass(frozen=True)
class TableQuery(TabledTask):
    """Filter, update, rank and group a table of orders in several steps, and work out one number."""

    example = "12345"
    measure_name = "rows times steps"
    levels = ((4, 1), (6, 1), (8, 2), (12, 2), (16, 3), (22, 4), (30, 5), (42, 6), (60, 7), (90, 9))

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
                options = (_step(rng, rows) for _ in self.attempts())
                text, rows = next(
                    step for step in options if step[1] != rows and len(step[1]) >= max(2, len(rows) // 2)
                )
                steps.append(text)
                working.append(f"The rows left have the ids {listed(row['id'] for row in rows)}.")
            question, value = _question(rng, rows)
            if str(value) != self.example:
                break
        text = "\n".join(",".join(map(str, line)) for line in (table[0], *(row.values() for row in table)))
        return Draft(
            question=(
                f"Here is a table of orders.\n\n{text}\n\nCarry out these steps in order. Each sees only the rows and "
                f"values that the step before it left.\n\n{numbered(steps)}\n\nFor the rows that remain, {question}"
            ),
            identity=(text, steps, question),
            answer=str(value),
            verifier=Number(value),
            measure=self.rows * self.steps,
            worked_steps=working,
        )


def _step(rng: Rng, rows: list[Row]) -> tuple[str, list[Row]]:
    label, (number, other), model = rng.choice(list(_LABELS)), rng.sample(list(_NUMBERS), 2), rng.choice(rows)
    value, bound, count = model[label], model[number], rng.between(1, 1 + len(rows) // 4)
    kind = rng.below(6)
    if kind == 0:
        return f"Drop the rows whose {label} is {value}.", [row for row in rows if row[label] != value]
    if kind == 1:
        text = f"Keep the rows whose {number} is at least {bound} or whose {label} is not {value}."
        return text, [row for row in rows if row[number] >= bound or row[label] != value]
    if kind == 2:
        text = f"Where the {label} is {value}, add the row's {other} to its {number}."
        return text, [row | {number: row[number] + row[other]} if row[label] == value else row for row in rows]
    if kind == 3:
        gone = sorted(rows, key=lambda row: -row[number])[:count]
        text = (
            f"Rank the rows by {number} from the highest, with the lower id first in a tie, and drop the first {count}."
        )
        return text, [row for row in rows if row not in gone]
    groups = {name: [row[number] for row in rows if row[label] == name] for name in _LABELS[label]}
    if kind == 4:
        text = f"Drop every row that has the lowest {number} of its {label}."
        return text, [row for row in rows if row[number] > min(groups[row[label]])]
    text = f"Where a row's {number} is over the mean {number} of its {label}, double its {other}."
    over = [row[number] * len(groups[row[label]]) > sum(groups[row[label]]) for row in rows]
    return text, [row | {other: row[other] * (1 + doubled)} for row, doubled in zip(rows, over, strict=True)]


def _question(rng: Rng, rows: list[Row]) -> tuple[str, int]:
    label, (number, other) = rng.choice(list(_LABELS)), rng.sample(list(_NUMBERS), 2)
    totals = [sum(row[number] for row in rows if row[label] == name) for name in _LABELS[label]]
    return rng.choice(
        [
            (f"what is the sum of {number}?", sum(totals)),
            (f"what is the sum of {number} times {other}?", sum(row[number] * row[other] for row in rows)),
            (f"add up {number} within each {label}. What is the largest of those totals?", max(totals)),
        ]
    )
