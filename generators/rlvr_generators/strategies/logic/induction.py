"""Cheap strategies for ListFunction and GridInduction."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import pairwise
from operator import eq
from typing import NamedTuple

from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.greedy import Choose, greedy_rules

State = tuple[int, ...]
Step = Callable[[State], State]
FEATURES = ("count of numbers in place", "count of shared numbers", "count of shared neighbours")


class Puzzle(NamedTuple):
    steps: Sequence[Step]
    depth: int
    examples: Sequence[tuple[State, State]]
    asked: State


def run(rule: Iterable[Step], state: State) -> State:
    for step in rule:
        state = step(state)
    return state


def _likeness(one: State, other: State) -> tuple[int, int, int]:
    shared = (Counter(one) & Counter(other)).total() - abs(len(one) - len(other))
    return sum(map(eq, one, other)), shared, len(set(pairwise(one)).intersection(pairwise(other)))


def climbed(puzzle: Puzzle, choose: Choose) -> State:
    """Take the step that brings the first example closest to its output, and never undo it."""
    (state, goal), asked = puzzle.examples[0], puzzle.asked
    for _ in range(puzzle.depth):
        results = {step: step(state) for step in puzzle.steps}
        arriving = {step: result for step, result in results.items() if result == goal}
        step = choose({step: _likeness(result, goal) for step, result in (arriving or results).items()})
        state, asked = results[step], step(asked)
    return asked


def _by_places(puzzle: Puzzle, rng: Rng) -> State:
    """Each place of the output takes its number from one place of the input, and changes it in one way for all."""
    inputs, outputs = (list(zip(*side, strict=False)) for side in zip(*puzzle.examples, strict=True))
    changes: list[Callable[[int], int]] = [lambda n: n, lambda n: n + 3, lambda n: 2 * n, lambda n: (n + 1) % 4]
    changes += [lambda n: {1: 2, 2: 1}.get(n, n), lambda n: n % 3, lambda n: n % 10]
    change = max(changes, key=lambda each: sum(tuple(map(each, column)) in outputs for column in inputs))
    asked, changed = puzzle.asked, [tuple(map(change, column)) for column in inputs]
    sources = ([place for place, column in enumerate(changed) if column == wanted] for wanted in outputs)
    return tuple(change(asked[rng.choice(places or [0]) % len(asked)]) for places in sources)


def strategies(written: Callable[[State], str]) -> list[Strategy]:
    def answering(solve: Callable[[Puzzle, Rng], State], puzzle: Puzzle, rng: Rng) -> str:
        return written(solve(puzzle, rng))

    def climbing(puzzle: Puzzle, choose: Choose) -> str:
        return written(climbed(puzzle, choose))

    def any_rule(puzzle: Puzzle, rng: Rng) -> State:
        return run([rng.choice(puzzle.steps) for _ in range(puzzle.depth)], puzzle.asked)

    return [
        *greedy_rules(climbing, *FEATURES),
        Strategy("ignore the examples", "omission", partial(answering, any_rule)),
        Strategy("ignore the list of steps, and match places", "omission", partial(answering, _by_places)),
        Strategy("copy the input", "surface", lambda puzzle, _: written(puzzle.asked)),
    ]
