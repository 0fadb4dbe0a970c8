"""Functions on lists, composed from operations."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from textwrap import indent
from typing import Any, NamedTuple

from rlvr_generators.code.operations import OPERATIONS, Operation
from rlvr_generators.code.own_code import function_of
from rlvr_generators.knobs import knob
from rlvr_generators.rng import Rng
from rlvr_generators.task import CodeTask
from rlvr_generators.wording import numbered

MAX_LENGTH = 12
MAX_VALUE = 50
_PARAMETER = re.compile(r"\(([AB])([+-]1)\)|\b([AB])\b")


class Step(NamedTuple):
    operation: Operation
    values: tuple[int, ...]
    code: str
    """The operation's own, or a mutant's."""

    def __call__(self, numbers: list[int]) -> list[int]:
        return _compiled(self.code)(numbers, *self.values)  # type: ignore[no-any-return]

    def filled(self, text: str) -> str:
        def value(match: re.Match[str]) -> str:
            return str(self.values["AB".index(match[1] or match[3])] + int(match[2] or 0))

        return _PARAMETER.sub(value, text).replace("+ -", "- ").replace("- -", "+ ")


Pipeline = tuple[Step, ...]


def apply(steps: Sequence[Step], numbers: list[int]) -> list[int]:
    for step in steps:
        numbers = step(numbers)
    return numbers


def source(steps: Sequence[Step]) -> str:
    blocks = [("" if "out = " in step.code else "out = []\n") + step.filled(step.code) for step in steps]
    return "def f(xs):\n" + indent("\nxs = out\n\n".join(blocks) + "\nreturn out", "    ")


def described(steps: Sequence[Step]) -> str:
    return numbered(step.filled(step.operation.wording) for step in steps)


def identity(steps: Sequence[Step]) -> list[tuple[str, tuple[int, ...]]]:
    return [(step.operation.name, step.values) for step in steps]


def random_list(rng: Rng, length: int | None = None) -> list[int]:
    """Narrow ranges make ties and exact hits likely."""
    reach = rng.choice((MAX_VALUE, MAX_VALUE, 30, 15, 4))
    low = rng.between(-MAX_VALUE, MAX_VALUE - 2 * reach)
    length = max(rng.between(1, MAX_LENGTH), rng.between(1, MAX_LENGTH)) if length is None else length
    return [low + rng.below(2 * reach + 1) for _ in range(length)]


@dataclass(frozen=True)
class PipelineTask(CodeTask):
    # One function is in one split, whichever task poses it.
    split_namespace = "list pipelines"

    steps: int = knob("operations in the function", low=1, high=12)
    tier: int = knob("1: operations on single numbers; 2: also on positions; 3: also on the whole list", low=1, high=3)

    @property
    def menu(self) -> list[Operation]:
        return [operation for operation in OPERATIONS if operation.tier <= self.tier]

    def validate(self) -> None:
        if self.steps > len(self.menu) // 2:
            raise ValueError(f"tier {self.tier} allows at most {len(self.menu) // 2} steps")

    def implied_knobs(self, given: Any) -> dict[str, Any]:
        return {"tier": 3} if given.get("steps", 0) > 6 else {}

    def pipeline(self, rng: Rng) -> Pipeline:
        for _ in self.attempts():
            steps: list[Step] = []
            lists = _probes()
            for operation in rng.shuffled(self.menu):
                step = Step(operation, tuple(rng.choice(values) for values in operation.ranges), operation.code)
                if _is_lively(lists, after := [step(numbers) for numbers in lists]):
                    steps, lists = [*steps, step], after
                if len(steps) == self.steps:
                    break
            if len(steps) == self.steps and _is_lively(_probes(), lists) and _is_lean(steps, lists):
                return tuple(steps)
        raise AssertionError


@cache
def _compiled(code: str) -> Callable[..., Any]:
    return function_of("def f(xs, A=0, B=0):\n" + indent(f"out = []\n{code}\nreturn out", "    "))


@cache
def _probes() -> list[list[int]]:
    rng = Rng(0)
    return [[rng.between(-MAX_VALUE, MAX_VALUE) for _ in range(8 + index % 5)] for index in range(12)]


def _is_lively(before: list[list[int]], after: list[list[int]]) -> bool:
    """The step often acts, and leaves enough for the next to act on."""
    changed = sum(one != other for one, other in zip(before, after, strict=True))
    return 2 * changed >= len(before) and sum(len(set(numbers)) for numbers in after) >= 3.5 * len(after)


def _is_lean(steps: list[Step], results: list[list[int]]) -> bool:
    """No step or pair is idle, and steps that commute stand in one order, so that a function has one spelling."""

    def is_same(other: list[Step]) -> bool:
        return all(apply(other, numbers) == result for numbers, result in zip(_probes(), results, strict=True))

    for at, step in enumerate(steps):
        before, after = steps[:at], steps[at + 1 :]
        if is_same(before + after) or (after and is_same(before + after[1:])):
            return False
        if after and after[0].operation.name < step.operation.name and is_same([*before, after[0], step, *after[1:]]):
            return False
    return True
