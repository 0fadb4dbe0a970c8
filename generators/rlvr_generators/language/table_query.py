"""Multi-step questions on a table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import comb
from operator import itemgetter
from typing import Any

from rlvr_generators.knobs import knob
from rlvr_generators.language.table_steps import QUESTIONS, STEPS, Query, Question, Row, Step
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.language import table_query as cheap
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import listed, numbered
from rlvr_verifiers.general.numbers import Labelled

_LABELS = {"region": ("north", "south", "east", "west"), "product": ("lamp", "rope", "tent", "vase", "drum")}
_NUMBERS = {"price": 99, "units": 40, "days": 30}
_KINDS = (*STEPS, "rank")
"""A long query ranks twice, with different counts, so that no one count does for both."""
_MIXED = (
    (("add", "double"), ("rank",)),
    (("rank", "lowest"), ("add", "double")),
    (("drop", "keep"), ("rank",)),
    (("rank",), ("drop", "keep")),
    (("rank",), ("lowest",)),
)
"""In a long query, a step of the first kinds comes somewhere before a step of the second."""
_TRIES = 150
"""Queries drawn in search of one in which everything matters. Some knobs allow none."""
_TRIES_OF_A_KIND = 15
"""Steps of the kind that is due, after which any kind will do."""


@dataclass(frozen=True)
class TableQuery(Task):
    """Filter, update, rank and group a table of orders in several steps, and work out one number."""

    revision = 2
    grows_by = "length"
    example = "12345"
    measure_name = "rows times steps"
    levels = LevelTable(rows=(4, 6, 25, 27, 29, 32, 36, 44, 60, 90), steps=(1, 2, 7, 7, 7, 7, 7, 8, 9, 10))

    rows: int = knob("rows", low=4, high=500)
    steps: int = knob("steps before the last", low=1, high=15)

    def generate(self, rng: Rng) -> Draft:
        table = self._table(rng)
        # One group's total can hardly depend on every step of a long query.
        asked = [kind for kind in QUESTIONS if kind != "largest" or self.steps < len(_KINDS)]
        for attempt in self.attempts():
            question = Question(rng.choice(asked), rng.choice(list(_LABELS)), *rng.sample(list(_NUMBERS), 2))
            steps, stages = self._steps(rng, table, question)
            value = question.answer(stages[-1])
            query = Query(table, steps, question)
            if value != int(self.example) and (attempt >= _TRIES or value not in _wrong_answers(query, stages)):
                break
        text = "\n".join(",".join(map(str, line)) for line in (table[0], *(row.values() for row in table)))
        sentences = [step.sentence() for step in steps]
        return Draft(
            question=(
                f"Here is a table of orders.\n\n{text}\n\nCarry out these steps in order. Each sees only the rows and "
                f"values that the step before it left.\n\n{numbered(sentences)}\n\n"
                f"For the rows that remain, {question.sentence()}"
            ),
            identity=([list(row.values()) for row in table], sentences, question.sentence()),
            answer=str(value),
            verifier=Labelled(value),
            measure=self.rows * self.steps,
            worked_steps=[f"The rows left have the ids {listed(row['id'] for row in rows)}." for rows in stages[1:]],
            facts=query,
        )

    def _table(self, rng: Rng) -> list[Row]:
        """For a long query, each column repeats a few numbers, so that a ranking can end within a tie."""
        columns: dict[str, Sequence[object]] = dict(_LABELS)
        has_ties = self.steps >= len(_KINDS)
        for name, most in _NUMBERS.items():
            numbers = range(1, most + 1)
            columns[name] = rng.sample(numbers, min(most, max(7, self.rows // 5))) if has_ties else numbers
        return [
            {"id": number} | {name: rng.choice(values) for name, values in columns.items()}
            for number in range(1, self.rows + 1)
        ]

    def _kinds(self, rng: Rng) -> list[str]:
        """They are dealt in turn. A long query mixes its rankings with its other steps, so that the order matters."""
        deck = rng.shuffled(_KINDS if self.steps >= len(_KINDS) else STEPS)
        for _ in self.attempts():
            kinds = rng.shuffled((deck * self.steps)[: self.steps])
            if self.steps < len(STEPS) or all(_comes_before(kinds, *groups) for groups in _MIXED):
                break
        return kinds

    def _steps(self, rng: Rng, table: list[Row], question: Question) -> tuple[list[Step], list[list[Row]]]:
        """Each step changes the answer so far. The table at each stage comes too."""
        steps: list[Step] = []
        stages = [table]
        for due in self._kinds(rng):
            rows, before = stages[-1], question.answer(stages[-1])
            counts = [step.amount for step in steps if step.kind == "rank"]
            for attempt in self.attempts():
                step = _step(rng, due if attempt < _TRIES_OF_A_KIND else rng.choice(list(STEPS)), rows, question)
                if self.steps >= len(_KINDS) and attempt < _TRIES_OF_A_KIND:
                    step = _meeting_a_tie(rng, step, rows, counts)
                if len(after := step.apply(rows)) >= max(2, len(rows) // 2) and question.answer(after) != before:
                    break
            steps.append(step)
            stages.append(after)
        return steps, stages

    def invariant(self, identity: Any) -> object:
        """The numbers of each row, whatever is asked about them."""
        return sorted(sorted(row[-len(_NUMBERS) :]) for row in identity[0])

    def disguise(self, identity: Any, rng: Rng) -> object:
        rows, steps, question = identity
        order = rng.shuffled(range(-len(_NUMBERS), 0))
        moved = [[number, *row[1:3], *(row[at] for at in order)] for number, row in enumerate(rng.shuffled(rows), 1)]
        return moved, steps, question

    def strategies(self) -> Sequence[Strategy]:
        return cheap.strategies()


def _comes_before(kinds: list[str], earlier: Sequence[str], later: Sequence[str]) -> bool:
    return any(kind in later for kind in kinds[min(map(kinds.index, earlier)) :])


def _step(rng: Rng, kind: str, rows: list[Row], question: Question) -> Step:
    label, (number, other), model = rng.choice(list(_LABELS)), rng.sample(list(_NUMBERS), 2), rng.choice(rows)
    if kind in ("add", "double"):  # An update changes a column that the question reads.
        changed = question.other if question.kind == "products" and rng.chance(0.5) else question.number
        source = rng.choice([name for name in _NUMBERS if name != changed])
        number, other = (changed, source) if kind == "add" else (source, changed)
    if kind == "keep":  # The bound parts the two closest numbers of any group, so few other bounds would do.
        cells = sorted({(row[label], row[number]) for row in rows})
        gaps = [(high - low, high, value) for (group, low), (value, high) in pairwise(cells) if group == value]
        _, bound, value = min(rng.shuffled(gaps), key=itemgetter(0), default=(0, model[number], model[label]))
        return Step(kind, label, value, number, other, bound)
    return Step(kind, label, model[label], number, other, rng.choice(_counts(rows)))


def _counts(rows: list[Row]) -> range:
    """How many rows a ranking may drop."""
    return range(1, max(1, min(9, len(rows) // 3)) + 1)


def _meeting_a_tie(rng: Rng, step: Step, rows: list[Row], used: list[int]) -> Step:
    """A ranking gets an unused count that leaves the most ways to break a tie, and the lowest rows tie if they can."""
    if step.kind == "lowest":
        groups = len({row[step.label] for row in rows})
        others = (step._replace(number=number) for number in rng.shuffled(_NUMBERS))
        return next((other for other in others if len(other.apply(rows)) < len(rows) - groups), step)
    if step.kind != "rank":
        return step
    ranked = sorted([row[step.number] for row in rows], reverse=True)

    def ways(count: int) -> int:
        last = ranked[count - 1]
        return 0 if count in used else comb(ranked.count(last), count - ranked.index(last))

    return step._replace(amount=max(rng.shuffled(_counts(rows)), key=ways))


def _wrong_answers(query: Query, stages: list[list[Row]]) -> Iterator[int]:
    """What careless readers give."""
    for misread in _misread(query.steps):
        yield query.question.answer(_resumed(misread, query.steps, stages))
    if len(query.steps) >= len(_KINDS):
        yield cheap.by_stale_values(query)
        yield cheap.by_higher_ids(query)
        yield cheap.by_one_lowest_row(query)


def _resumed(misread: Sequence[Step], steps: Sequence[Step], stages: list[list[Row]]) -> list[Row]:
    """The rows that a misreading leaves. Up to its first mistake, they are known already."""
    shared = 0
    while shared < len(misread) and misread[shared] == steps[shared]:
        shared += 1
    rows = stages[shared]
    for step in misread[shared:]:
        rows = step.apply(rows)
    return rows


def _misread(steps: Sequence[Step]) -> Iterator[Sequence[Step]]:
    """Late steps are skipped first, since those misreadings take the least work to follow."""
    skips = [[*steps[:skipped], *steps[skipped + 1 :]] for skipped in reversed(range(len(steps)))]
    yield from skips
    if len(steps) >= len(STEPS):
        yield from (other for misread in cheap.MISREADINGS.values() if (other := misread(steps)) not in skips)
    if len(steps) >= len(_KINDS):
        yield from (misread(steps) for misread in cheap.FINER_MISREADINGS.values())
