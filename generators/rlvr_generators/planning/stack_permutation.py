"""Stack permutations."""

from dataclasses import dataclass
from itertools import accumulate, groupby

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import listed, wording_rng
from rlvr_verifiers.rules.planning.stack_permutation import StackPermutationChecker


@dataclass(frozen=True)
class StackPermutation(Task):
    """Give the pushes and pops that turn one order into another. Exactly one sequence does."""

    example = "push, pop, ..."
    measure_name = "operations"
    levels = LevelTable(items=(8, 9, 10, 13, 17, 23, 32, 46, 68, 100))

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
        )
