"""Infer a chain of known steps from examples that leave only one output possible."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import log2

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.greedy import by_weights, random_weights
from rlvr_generators.strategies.logic.induction import FEATURES, PLACES, Climber, Puzzle, State, Step, run
from rlvr_generators.task import Task

_DEPTH_TO_RESIST_GREED = 3
_Rule = tuple[Step, ...]


@dataclass(frozen=True)
class InductionTask(Task):
    revision = 2
    measure_name = "bits in the choice of a rule"
    deliberate_distractors = "the listed steps that the rule does not use"
    levels = LevelTable(depth=(1, 1, 2, 2, 2, 3, 3, 3, 4, 4), library=(4, 10, 6, 9, 14, 9, 11, 14, 9, 11))

    depth: int = knob("steps in the rule; no shorter rule fits", low=1, high=4)
    library: int = knob("steps to choose from", low=4, high=14)

    @abstractmethod
    def steps(self) -> Mapping[str, Step]: ...

    @abstractmethod
    def random_inputs(self, rng: Rng) -> list[State]:
        """Three for examples, and one to ask about."""

    def puzzle(self, rng: Rng) -> tuple[str, Puzzle, State, list[str]]:
        """The text that lists the steps, the puzzle, its answer, and the worked steps."""
        every = self.steps()
        every_name = sorted(every)
        for _ in self.attempts():
            names = every_name.copy()
            for _ in range(len(names) - self.library):
                names.pop(rng.below(len(names)))
            steps, chosen = [every[name] for name in names], [rng.choice(names) for _ in range(self.depth)]
            inputs = outputs = self.random_inputs(rng)
            for name in chosen:
                outputs = list(map(every[name], outputs))
            if len(set(outputs)) < len(outputs) or min(map(len, outputs)) < 3:
                continue
            *pairs, (asked, output) = zip(inputs, outputs, strict=True)
            puzzle = Puzzle(steps, self.depth, pairs, asked)
            if self.depth >= _DEPTH_TO_RESIST_GREED and _yields_to_greed(puzzle, output, rng):
                continue
            if count := _examples_needed(puzzle, output):
                break
        intro = f"A hidden rule applies {self.depth} of these steps" + " in turn, and may repeat one" * (self.depth > 1)
        # More examples than are needed would show where each number comes from, with no search for the steps.
        shown = puzzle._replace(examples=pairs[:count]) if self.depth > 1 else puzzle
        worked = [f"Step {number} can be: {name}." for number, name in enumerate(chosen, 1)]
        return f"{intro}:\n- " + "\n- ".join(names), shown, output, worked

    @property
    def bits(self) -> float:
        return self.depth * log2(self.library)


def _yields_to_greed(puzzle: Puzzle, output: State, rng: Rng) -> bool:
    """Each rule runs several times, since it breaks ties at random."""
    count, climber = len(FEATURES), Climber(puzzle)
    family = [[int(one == other) for other in range(count)] for one in range(count)]
    family += [[1] * count, [1, 1, 0], random_weights(count, rng)]
    runs = ((where, weights) for where in PLACES for weights in family * 2)
    return any(climber.output(where, by_weights(weights, rng)) == output for where, weights in runs)


def _examples_needed(puzzle: Puzzle, output: State) -> int:
    """How many of them rule out every shorter rule and every other output. It is 0 if all of them do not."""
    rivals = _rules_between(puzzle.steps, *puzzle.examples[0], puzzle.depth, {})
    if len(rivals) == 1:  # That is the hidden rule itself.
        return 1
    rivals = [rule for rule in rivals if len(rule) < puzzle.depth or run(rule, puzzle.asked) != output]
    for count, (one, other) in enumerate(puzzle.examples, 1):
        if not (rivals := [rule for rule in rivals if run(rule, one) == other]):
            return count
    return 0


def _rules_between(
    steps: Sequence[Step], start: State, end: State, depth: int, known: dict[tuple[State, int], list[_Rule]]
) -> list[_Rule]:
    """Every rule of at most `depth` steps that turns the start into the end. `known` saves work between calls."""
    if (found := known.get((start, depth))) is None:
        found = known[start, depth] = [()] if start == end else []
        for step in steps:
            if depth > 1:
                found += [(step, *rest) for rest in _rules_between(steps, step(start), end, depth - 1, known)]
            elif step(start) == end:
                found.append((step,))
    return found
