"""Answering a query with a kind of step, or a condition of one, left out."""

from collections.abc import Callable, Sequence
from functools import partial
from operator import itemgetter

from rlvr_generators.language.table_steps import STEPS, Query, Step
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.omission import omissions

_UPDATES = ("add", "double")
_FILTERS = ("drop", "keep")
Misreading = Callable[[Sequence[Step]], Sequence[Step]]


def _without(kinds: Sequence[str], steps: Sequence[Step]) -> list[Step]:
    return [step for step in steps if step.kind not in kinds]


def _unlabelled(kind: str, steps: Sequence[Step]) -> list[Step]:
    return [step._replace(label="") if step.kind == kind else step for step in steps]


def _with_amount(kind: str, amount: int, steps: Sequence[Step]) -> list[Step]:
    return [step._replace(amount=amount) if step.kind == kind else step for step in steps]


def _moved(kinds: Sequence[str], is_last: bool, steps: Sequence[Step]) -> list[Step]:
    return sorted(steps, key=lambda step: (step.kind in kinds) == is_last)


MISREADINGS: dict[str, Misreading] = {
    **{f"the label in each {kind!r} step": partial(_unlabelled, kind) for kind in ("double", "keep", "add", "lowest")},
    "the bound in each 'keep' step": lambda steps: [
        step._replace(kind="drop") if step.kind == "keep" else step for step in steps
    ],
    "the order of the steps": lambda steps: steps[::-1],
    "the order, and update last": partial(_moved, _UPDATES, True),
    "the order, and update first": partial(_moved, _UPDATES, False),
    "the order, and filter first": partial(_moved, _FILTERS, False),
    **{f"each {kind!r} step": partial(_without, [kind]) for kind in STEPS},
    "the updates": partial(_without, _UPDATES),
    "every step": lambda _: [],
    "all steps but the last": lambda steps: steps[-1:],
}
FINER_MISREADINGS: dict[str, Misreading] = {
    "the order, and filter last": partial(_moved, _FILTERS, True),
    "the order, and rank first": partial(_moved, ["rank"], False),
    "the order, and rank last": partial(_moved, ["rank"], True),
    "the order, and drop the lowest first": partial(_moved, ["lowest"], False),
    **{f"the count in each ranking, and drop {count}": partial(_with_amount, "rank", count) for count in range(1, 6)},
}
"""These need two rankings."""
_READINGS = MISREADINGS | FINER_MISREADINGS | {"the bound, and take 15": partial(_with_amount, "keep", 15)}


def strategies() -> list[Strategy]:
    return [
        *omissions(_answer, *_READINGS, "one step", "the first half of the steps"),
        Strategy("drop rows by the values in the table", "omission", lambda query, _: str(by_stale_values(query))),
        Strategy("break ties the other way", "omission", lambda query, _: str(by_higher_ids(query))),
        Strategy("break ties at random", "omission", _with_any_ties),
        Strategy("drop only one lowest row of a group", "omission", lambda query, _: str(by_one_lowest_row(query))),
    ]


def by_higher_ids(query: Query) -> int:
    """A ranking leaves tied rows in the order of the table."""
    return query._replace(table=query.table[::-1]).answer(query.steps)


def by_one_lowest_row(query: Query) -> int:
    """Of the rows that tie for the lowest of a group, only the first is dropped."""
    rows = query.table
    for step in query.steps:
        if step.kind == "lowest":
            lowest = {row[step.label]: row["id"] for row in sorted(rows, key=itemgetter(step.number))[::-1]}
            rows = [row for row in rows if row["id"] not in lowest.values()]
        else:
            rows = step.apply(rows)
    return query.question.answer(rows)


def _with_any_ties(query: Query, rng: Rng) -> str:
    return str(query._replace(table=rng.shuffled(query.table)).answer(query.steps))


def by_stale_values(query: Query) -> int:
    """The updates reach the answer, but no step that drops rows."""
    rows, shown = query.table, {row["id"]: row for row in query.table}
    for step in query.steps:
        if step.kind in _UPDATES:
            rows = step.apply(rows)
        else:
            kept = {row["id"] for row in step.apply([shown[row["id"]] for row in rows])}
            rows = [row for row in rows if row["id"] in kept]
    return query.question.answer(rows)


def _answer(query: Query, ignored: str, rng: Rng) -> str:
    steps = list(query.steps)
    if ignored == "one step":
        del steps[rng.below(len(steps))]
    elif ignored == "the first half of the steps":
        del steps[: len(steps) // 2]
    else:
        steps = list(_READINGS[ignored](steps))
    return str(query.answer(steps))
