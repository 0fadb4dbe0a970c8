"""Slightly wrong versions of a pipeline, and inputs that expose them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from rlvr_generators.code.pipeline import Pipeline, Step, apply, random_list
from rlvr_generators.rng import Rng

_POOL = 120
_PAIRS = (("<", "<="), (">", ">="), ("==", "!="), ("+", "-"), ("//", "%"), ("and", "or"), ("min", "max"))
SWAPS = {one: other for pair in _PAIRS for one, other in (pair, pair[::-1])} | {"*": "+"}
"""For an operator or function of Python, the slip that replaces it."""
_TOKEN = re.compile(r"[<>=!]=|//|[-+*%<>]|\w+")


class Rival(NamedTuple):
    """The pipeline with its steps from `start` up to `stop` replaced."""

    start: int
    stop: int
    steps: Pipeline


def mutants(steps: Pipeline) -> Iterator[Rival]:
    """One token is changed."""
    for at, step in enumerate(steps):
        for code in _mutated(step.code):
            yield Rival(at, at + 1, (step._replace(code=code),))


def look_alikes(steps: Pipeline) -> Iterator[Rival]:
    """What a solver might take it for: a step less, two steps swapped, or another value of a parameter."""
    for at, step in enumerate(steps):
        yield Rival(at, at + 1, ())
        if at:
            yield Rival(at - 1, at + 1, (step, steps[at - 1]))
        for place, values in enumerate(step.operation.ranges):
            for value in sorted(set(values) - {step.values[place]}, key=lambda v: (abs(v - step.values[place]), v)):
                changed = (*step.values[:place], value, *step.values[place + 1 :])
                yield Rival(at, at + 1, (step._replace(values=changed),))


class Case(NamedTuple):
    stages: list[list[int]]
    """The list before each step, and at the end."""

    @property
    def given(self) -> list[int]:
        return self.stages[0]

    @property
    def result(self) -> list[int]:
        return self.stages[-1]


class Cases:
    """An endless supply of different inputs for one pipeline."""

    def __init__(self, steps: Pipeline, rng: Rng) -> None:
        self._steps, self._rng = steps, rng
        self._seen: set[tuple[int, ...]] = set()

    def new(self, length: int | None = None) -> Case:
        while tuple(numbers := random_list(self._rng, length)) in self._seen:
            length = None
        self._seen.add(tuple(numbers))
        return Case(list(accumulate(self._steps, lambda stage, step: step(stage), initial=numbers)))

    def telling(self, count: int) -> list[Case]:
        """Their results are neither empty nor the input, so a lazy guess passes none."""
        found: list[Case] = []
        while len(found) < count:
            if (case := self.new()).result not in ([], case.given):
                found.append(case)
        return found

    def covering(self, rivals: Iterable[Rival], start: Sequence[Case] = ()) -> tuple[list[Case], list[Rival]]:
        """The cases to start with, and more until they expose every rival that can be; and those rivals."""
        chosen, exposed, pool = list(start), [], list[Case]()
        for rival in rivals:
            if not any(self.exposes(case, rival) for case in chosen):
                pool = pool or [self.new() for _ in range(_POOL)] + [self.new(length) for length in (2, 1, 0)]
                if not (found := next((case for case in pool if self.exposes(case, rival)), None)):
                    continue
                chosen.append(found)
            exposed.append(rival)
        return chosen, exposed

    def exposes(self, case: Case, rival: Rival) -> bool:
        try:
            middle = apply(rival.steps, case.stages[rival.start])
        except (IndexError, ZeroDivisionError):
            return True
        return middle != case.stages[rival.stop] and apply(self._steps[rival.stop :], middle) != case.result


def with_rival(steps: Pipeline, rival: Rival) -> tuple[Step, ...]:
    return (*steps[: rival.start], *rival.steps, *steps[rival.stop :])


@cache
def _mutated(code: str) -> list[str]:
    found = []
    for token in _TOKEN.finditer(code):
        if token[0].isdigit():
            others = [str(int(token[0]) + change) for change in (1, -1)]
        elif token[0] in ("A", "B"):
            others = [f"({token[0]}+1)", f"({token[0]}-1)"]
        else:
            others = [SWAPS[token[0]]] if token[0] in SWAPS else []
        found += [code[: token.start()] + other + code[token.end() :] for other in others]
    return found
