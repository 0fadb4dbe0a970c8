"""Infer a chain of known steps from examples that leave only one output possible."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from math import log2

from rlvr_generators.knobs import knob
from rlvr_generators.rng import Rng
from rlvr_generators.task import Task

State = tuple[int, ...]
Step = Callable[[State], State]


@dataclass(frozen=True)
class InductionTask(Task):
    measure_name = "bits in the choice of a rule"

    depth: int = knob("steps in the rule; no shorter rule fits", low=1, high=4)
    library: int = knob("steps to choose from", low=4, high=14)

    @abstractmethod
    def steps(self) -> Mapping[str, Step]: ...

    @abstractmethod
    def random_input(self, rng: Rng) -> State: ...

    def puzzle(self, rng: Rng) -> tuple[str, list[tuple[State, State]], list[str]]:
        """The text that lists the steps; examples, of which the last is the question; and the rule."""
        every = self.steps()
        for _ in self.attempts():
            steps = {name: every[name] for name in sorted(rng.sample(list(every), self.library))}
            rule = [rng.choice(list(steps)) for _ in range(self.depth)]
            inputs = [self.random_input(rng) for _ in range(4)]
            pairs = [(state, _run(steps, rule, state)) for state in inputs]
            if len({output for _, output in pairs}) < len(pairs) or any(len(output) < 3 for _, output in pairs):
                continue
            rivals = _rules_between(steps, *pairs[0], self.depth)
            rivals = [rival for rival in rivals if all(_run(steps, rival, one) == other for one, other in pairs[1:-1])]
            if all(len(rival) == self.depth and _run(steps, rival, inputs[-1]) == pairs[-1][1] for rival in rivals):
                break
        intro = f"A hidden rule applies {self.depth} of these steps" + " in turn, and may repeat one" * (self.depth > 1)
        return f"{intro}:\n" + "\n".join(f"- {name}" for name in steps), pairs, rule

    @property
    def bits(self) -> float:
        return self.depth * log2(self.library)


def _run(steps: Mapping[str, Step], rule: Iterable[str], state: State) -> State:
    for name in rule:
        state = steps[name](state)
    return state


def _rules_between(steps: Mapping[str, Step], start: State, end: State, depth: int) -> list[tuple[str, ...]]:
    @cache
    def rules(state: State, left: int) -> list[tuple[str, ...]]:
        found: list[tuple[str, ...]] = [()] if state == end else []
        if left == 1:
            return found + [(name,) for name, step in steps.items() if step(state) == end]
        return found + [(name, *rest) for name, step in steps.items() for rest in rules(step(state), left - 1)]

    return rules(start, depth)
