"""Stack permutations."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.planning.stack_permutation import STRATEGIES, Orders
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import listed, wording_rng
from rlvr_verifiers.rules.planning.stack_permutation import StackPermutationChecker


@dataclass(frozen=True)
class StackPermutation(Task):
    """Give the pushes and pops that turn one order into another. Exactly one sequence does."""

    revision = 2
    grows_by = "length"
    example = "push, pop, ..."
    measure_name = "operations"
    levels = LevelTable(items=(8, 10, 18, 21, 25, 30, 37, 48, 68, 100))

    items: int = knob("numbers in the queue", low=3, high=500)

    def generate(self, rng: Rng) -> Draft:
        # By the cycle lemma, this makes every legal sequence equally likely.
        steps = rng.shuffled([1] * self.items + [-1] * (self.items + 1))
        heights = list(accumulate(steps))
        lowest = heights.index(min(heights))
        plan = ["push" if step > 0 else "pop" for step in steps[lowest + 1 :] + steps[:lowest]]
        queue = wording_rng(plan).shuffled(range(1, self.items + 1))
        waiting, stack, output = iter(queue), list[int](), list[int]()
        for operation in plan:
            if operation == "push":
                stack.append(next(waiting))
            else:
                output.append(stack.pop())
        return Draft(
            question=(
                "Numbers wait in a queue, front first, beside an empty stack. A push moves the front of the queue "
                "onto the stack. A pop moves the top of the stack to the end of the output.\n\n"
                f"Queue: {listed(queue)}\nWanted output: {listed(output)}\n\n"
                f"Answer with the {len(plan)} operations that give this output, in order, each as push or pop."
            ),
            identity=plan,
            answer=listed(plan),
            verifier=StackPermutationChecker(queue, output),
            measure=len(plan),
            worked_steps=[f"Now {operation} {len(list(run))} of them." for operation, run in groupby(plan)],
            facts=Orders(queue, output),
        )

    def strategies(self) -> Sequence[Strategy]:
        return STRATEGIES

    def invariant(self, identity: list[str]) -> object:
        return min(identity, _backwards(identity))

    def disguise(self, identity: list[str], rng: Rng) -> object:
        return _backwards(identity)


def _backwards(plan: list[str]) -> list[str]:
    """The plan that turns the reversed output into the reversed queue."""
    return ["pop" if operation == "push" else "push" for operation in reversed(plan)]
