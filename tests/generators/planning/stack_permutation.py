from rlvr_verifiers.rules.planning.stack_permutation import StackPermutationChecker
from tests.generators.reading import commas, grab, ints
from tests.generators.solving import ANY_LEVEL, Replies, solves


@solves("StackPermutation", levels=ANY_LEVEL)
def stack_permutation(prompt):
    queue, plan, pushed = ints(grab("Queue: (.*)", prompt)), [], 0
    for number in ints(grab("output: (.*)", prompt)):
        more = max(0, queue.index(number) + 1 - pushed)
        plan, pushed = plan + ["push"] * more + ["pop"], pushed + more
    return commas(plan)


REPLIES = [
    Replies(
        StackPermutationChecker([1, 2], [2, 1]),
        accepted=["push, push, pop, pop", "Push(1) Push(2) Pop Pop"],
        rejected={
            "pop": "nothing to pop",
            "push push push": "nothing to push",
            "push pop push pop": "goal",
            "peek": "neither",
        },
    )
]
