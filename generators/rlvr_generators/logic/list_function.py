"""Infer a function on lists."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, permutations
from typing import Any

from rlvr_generators.logic.induction import InductionTask
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.logic.induction import State, Step, strategies
from rlvr_generators.task import Draft
from rlvr_verifiers.general.text import ListOf

_NUMBERS, _LENGTHS = tuple(range(1, 30)), tuple(permutations((5, 6, 7)))
_STEPS: dict[str, Step] = {
    "reverse the list": lambda s: s[::-1],
    "sort from smallest to largest": lambda s: tuple(sorted(s)),
    "drop the first number": lambda s: s[1:],
    "drop the last number": lambda s: s[:-1],
    "move the first number to the end": lambda s: s[1:] + s[:1],
    "swap the first two numbers": lambda s: s[1:2] + s[:1] + s[2:],
    "add a copy of the first number at the end": lambda s: s + s[:1],
    "put the numbers in odd places (1st, 3rd, ...) before the others": lambda s: s[::2] + s[1::2],
    "add 3 to each number": lambda s: tuple([n + 3 for n in s]),
    "double each number": lambda s: tuple([2 * n for n in s]),
    "add its place (1, 2, ...) to each number": lambda s: tuple([n + place for place, n in enumerate(s, 1)]),
    "keep only the last digit of each number": lambda s: tuple([n % 10 for n in s]),
    "replace each number by the sum of itself and all before it": lambda s: tuple(accumulate(s)),
    "remove every number that equals the largest": lambda s: tuple(filter(max(s, default=0).__gt__, s)),
    "put the even numbers before the odd ones, keeping their order": lambda s: tuple(sorted(s, key=(1).__and__)),
    "swap the first and last numbers": lambda s: s[-1:] + s[1:-1] + s[:1] if s[1:] else s,
}


@dataclass(frozen=True)
class ListFunction(InductionTask):
    """Infer a composed function on lists, from examples that determine its output."""

    example = "[a, b, ...]"
    partial_credit = "the share of the list that is right from the start"

    def steps(self) -> dict[str, Step]:
        return _STEPS

    def random_inputs(self, rng: Rng) -> list[State]:
        """The list that is asked about has a length of its own, so that its places match those of no example."""
        numbers, (outer, middle, asked) = tuple(rng.shuffled(_NUMBERS)), rng.choice(_LENGTHS)
        return [numbers[:outer], numbers[7 : 7 + middle], numbers[14 : 14 + outer], numbers[21 : 21 + asked]]

    def generate(self, rng: Rng) -> Draft:
        intro, puzzle, output, worked_steps = self.puzzle(rng)
        examples, asked = puzzle.examples, puzzle.asked
        lines = "\n".join([f"{list(one)} -> {list(other)}" for one, other in examples])
        return Draft(
            question=f"{intro}\n\nExamples:\n{lines}\n\nWhat does the rule make of {list(asked)}?",
            identity=(sorted(examples), asked, output),
            answer=str(list(output)),
            verifier=ListOf(output),
            measure=self.bits,
            worked_steps=worked_steps,
            facts=puzzle,
        )

    def strategies(self) -> Sequence[Strategy]:
        return strategies(lambda state: str(list(state)))

    def invariant(self, identity: Any) -> object:
        return sorted(identity[1])

    def disguise(self, identity: Any, rng: Rng) -> object:
        examples, asked, output = identity
        return rng.shuffled((one[::-1], other[::-1]) for one, other in examples), asked[::-1], output[::-1]
