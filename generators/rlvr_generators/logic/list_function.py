"""Infer a function on lists."""

from dataclasses import dataclass
from itertools import accumulate

from rlvr_generators.levels import LevelTable
from rlvr_generators.logic.induction import InductionTask, State, Step
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft
from rlvr_verifiers.general.text import ListOf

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
    levels = LevelTable(depth=(1, 1, 2, 2, 2, 3, 3, 3, 4, 4), library=(4, 10, 5, 9, 14, 7, 10, 14, 8, 11))

    def steps(self) -> dict[str, Step]:
        return _STEPS

    def random_input(self, rng: Rng) -> State:
        return tuple(rng.sample(range(1, 30), rng.between(5, 7)))

    def generate(self, rng: Rng) -> Draft:
        intro, (*examples, (asked, output)), rule = self.puzzle(rng)
        lines = "\n".join(f"{list(one)} -> {list(other)}" for one, other in examples)
        return Draft(
            question=f"{intro}\n\nExamples:\n{lines}\n\nWhat does the rule make of {list(asked)}?",
            identity=(sorted(examples), asked, output),
            answer=str(list(output)),
            verifier=ListOf(output),
            measure=self.bits,
            worked_steps=[f"Step {number} can be: {name}." for number, name in enumerate(rule, 1)],
        )
