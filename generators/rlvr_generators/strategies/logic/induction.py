"""Cheap strategies for ListFunction and GridInduction."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import pairwise
from operator import eq
from typing import NamedTuple

from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.greedy import Choose, by_weights, greedy_rules

State = tuple[int, ...]
Step = Callable[[State], State]
FEATURES = ("count of numbers in place", "count of shared numbers", "count of shared neighbours")
Likeness = tuple[int, int, int]
PLACES = ("last", "first", "anywhere")


class Puzzle(NamedTuple):
    steps: Sequence[Step]
    depth: int
    examples: Sequence[tuple[State, State]]
    asked: State


def run(rule: Iterable[Step], state: State) -> State:
    for step in rule:
        state = step(state)
    return state


class Climber:
    """Adds the step that brings the first example closest to its output, and never takes one away."""

    def __init__(self, puzzle: Puzzle) -> None:
        self._puzzle = puzzle
        self._start, self._goal = puzzle.examples[0]
        self._counts, self._neighbours = list(Counter(self._goal).items()), set(pairwise(self._goal))
        self._known: dict[tuple[Step, ...], Likeness] = {}
        self._perfect = self._likeness(self._goal)

    def output(self, where: str, choose: Choose) -> State:
        """It puts each step at one of the `PLACES` of the rule so far."""
        rule: tuple[Step, ...] = ()
        for length in range(self._puzzle.depth):
            places = {"last": [length], "first": [0], "anywhere": list(range(length + 1))}[where]
            longer = [(*rule[:place], step, *rule[place:]) for place in places for step in self._puzzle.steps]
            self._known |= {each: self._likeness(run(each, self._start)) for each in longer if each not in self._known}
            options = {each: self._known[each] for each in longer}
            rule = choose({each: alike for each, alike in options.items() if alike == self._perfect} or options)
        return run(rule, self._puzzle.asked)

    def _likeness(self, state: State) -> Likeness:
        shared = sum([min(count, state.count(number)) for number, count in self._counts])
        neighbours = self._neighbours.intersection(pairwise(state))
        return sum(map(eq, state, self._goal)), shared - abs(len(state) - len(self._goal)), len(neighbours)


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
        return written(Climber(puzzle).output("last", choose))

    def inserting(where: str, puzzle: Puzzle, rng: Rng) -> str:
        return written(Climber(puzzle).output(where, by_weights([rng.between(1, 3) for _ in FEATURES], rng)))

    def any_rule(puzzle: Puzzle, rng: Rng) -> State:
        return run([rng.choice(puzzle.steps) for _ in range(puzzle.depth)], puzzle.asked)

    return [
        *greedy_rules(climbing, *FEATURES),
        *(Strategy(f"put the best step {where}", "greedy", partial(inserting, where)) for where in PLACES),
        Strategy("ignore the examples", "omission", partial(answering, any_rule)),
        Strategy("ignore the list of steps, and match places", "omission", partial(answering, _by_places)),
        Strategy("copy the input", "surface", lambda puzzle, _: written(puzzle.asked)),
    ]
