"""Answering a query with a kind of step, or a condition of one, left out."""

from collections.abc import Callable, Sequence
from functools import partial

from rlvr_generators.language.table_steps import STEPS, Query, Step
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.omission import omissions

_UPDATES = ("add", "double")
_COUNTS = {f"the count in each ranking, and drop {count}": count for count in (1, 2, 3, 4, 5)}
Misreading = Callable[[Sequence[Step]], Sequence[Step]]


def _without(kinds: Sequence[str], steps: Sequence[Step]) -> list[Step]:
    return [step for step in steps if step.kind not in kinds]


def _unlabelled(kind: str, steps: Sequence[Step]) -> list[Step]:
    return [step._replace(label="") if step.kind == kind else step for step in steps]


MISREADINGS: dict[str, Misreading] = {
    **{f"the label in each {kind!r} step": partial(_unlabelled, kind) for kind in ("double", "keep", "add", "lowest")},
    "the bound in each 'keep' step": lambda steps: [
        step._replace(kind="drop") if step.kind == "keep" else step for step in steps
    ],
    "the order of the steps": lambda steps: steps[::-1],
    "the order, and update last": lambda steps: sorted(steps, key=lambda step: step.kind in _UPDATES),
    "the order, and update first": lambda steps: sorted(steps, key=lambda step: step.kind not in _UPDATES),
    "the order, and filter first": lambda steps: sorted(steps, key=lambda step: step.kind not in ("drop", "keep")),
    **{f"each {kind!r} step": partial(_without, [kind]) for kind in STEPS},
    "the updates": partial(_without, _UPDATES),
    "every step": lambda _: [],
    "all steps but the last": lambda steps: steps[-1:],
}


def strategies() -> list[Strategy]:
    return omissions(_answer, *MISREADINGS, *_COUNTS, "one step", "the first half of the steps")


def _answer(query: Query, ignored: str, rng: Rng) -> str:
    steps = list(query.steps)
    if ignored == "one step":
        del steps[rng.below(len(steps))]
    elif ignored == "the first half of the steps":
        del steps[: len(steps) // 2]
    elif ignored in _COUNTS:
        steps = [step._replace(amount=_COUNTS[ignored]) if step.kind == "rank" else step for step in steps]
    else:
        steps = list(MISREADINGS[ignored](steps))
    return str(query.answer(steps))
