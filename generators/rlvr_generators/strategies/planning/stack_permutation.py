"""Ways to push and pop that follow only a part of the wanted output."""

from collections.abc import Sequence
from typing import NamedTuple

from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.omission import omissions
from rlvr_generators.strategies.planning.portions import portions, without
from rlvr_generators.wording import listed


class Orders(NamedTuple):
    queue: Sequence[int]
    output: Sequence[int]


def _ignoring(orders: Orders, kind: str, rng: Rng) -> str:
    """Where it has not read the next number, it pops any other number that it has not read, or else pushes."""
    read = set(without(kind, orders.output, rng))
    waiting, stack, plan = list(reversed(orders.queue)), list[int](), []
    for wanted in orders.output:
        while waiting:
            may_pop = stack and (stack[-1] == wanted if wanted in read else stack[-1] not in read)
            if may_pop and (wanted in read or waiting[-1] in read or rng.chance(0.5)):
                break
            stack.append(waiting.pop())
            plan.append("push")
        stack.pop()
        plan.append("pop")
    return listed(plan)


def _by_neighbours(orders: Orders, rng: Rng) -> str:
    """Pushes once for each step forwards in the queue, and forgets that some numbers have already left it."""
    plan, last = [], -1
    for place in map(orders.queue.index, orders.output):
        plan += ["push"] * (place - last) + ["pop"]
        last = place
    return listed(plan)


def _two_at_most(orders: Orders, rng: Rng) -> str:
    plan, pushed = [], 0
    for place in map(orders.queue.index, orders.output):
        more = min(2, max(0, place + 1 - pushed))
        plan += ["push"] * more + ["pop"]
        pushed += more
    return listed(plan)


STRATEGIES = [
    *omissions(_ignoring, *portions("output")),
    Strategy("count from the number just popped", "surface", _by_neighbours),
    Strategy("never push more than twice in a row", "surface", _two_at_most),
]
