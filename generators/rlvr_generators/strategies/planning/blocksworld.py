"""Cheap ways to restack blocks: place a block where one can be placed, and otherwise set one aside by a rule."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import partial
from typing import NamedTuple

from rlvr_generators.planning.restacking import finished_stacks, restack, supports, waits_of, written
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.greedy import Choose, greedy_rules
from rlvr_generators.wording import listed
from rlvr_verifiers.rules.planning.blocksworld import TABLE


class Stacks(NamedTuple):
    start: Sequence[str]
    goal: Sequence[str]


def _greedy(careful: bool, stacks: Stacks, choose: Choose) -> str:
    """If `careful`, it first sets aside any block that covers one which belongs somewhere under it."""
    under = {block: stack[:height] for stack in stacks.goal for height, block in enumerate(stack)}
    waited_for = Counter(block for blocks in waits_of(*stacks).values() for block in blocks)

    def set_aside(options: list[str], ready: Collection[str]) -> str:
        for stack in options:
            if careful and any(block in stack for block in under[stack[-1]]):
                return stack
        features, depths = {}, {block: depth for stack in options for depth, block in enumerate(stack[::-1], 1)}
        for stack in options:
            placeable = [
                depth for depth, block in enumerate(stack[::-1]) if not under[block] or under[block][-1] in ready
            ]
            nearness = -min(placeable, default=len(under))
            top = stack[-1]
            burial = sum([depths.get(block, 0) for block in under[top]])
            features[stack] = len(stack), len(under[top]), waited_for[top], -len(under[stack[-2]]), nearness, burial
        return choose(features)

    return listed(map(written, restack(*stacks, set_aside)))


def _looking_ahead(by_deadlocks: bool, by_placed: bool, stacks: Stacks, rng: Rng) -> str:
    """Sets aside the block that ends the most waits between two blocks, or that lets the most others be placed."""
    under = {block: stack[:height] for stack in stacks.goal for height, block in enumerate(stack)}

    def deadlocks(source: str, options: list[str]) -> int:
        covered, count = set(source[:-1]), 0
        for stack in options:
            lowest = next((height for height, block in enumerate(stack) if block in under[source[-1]]), len(stack))
            count += sum([not covered.isdisjoint(under[block]) for block in stack[lowest + 1 :]])
        return count

    def placed(source: str, options: list[str], ready: Collection[str]) -> int:
        left, bases = [stack.removesuffix(source[-1]) for stack in options], {"", *ready}
        while top := next((stack[-1] for stack in left if stack and under[stack[-1]][-1:] in bases), None):
            left = [stack.removesuffix(top) for stack in left]
            bases.add(top)
        return len(bases)

    def set_aside(options: list[str], ready: Collection[str]) -> str:
        def merit(stack: str) -> int:
            ended = deadlocks(stack, options) if by_deadlocks else 0
            return ended + (placed(stack, options, ready) if by_placed else 0)

        forced = [stack for stack in options if any(block in stack for block in under[stack[-1]])]
        return forced[0] if forced else max(rng.shuffled(options), key=merit)

    return listed(map(written, restack(*stacks, set_aside)))


def _ignore_the_limit(stacks: Stacks, rng: Rng) -> str:
    """Puts every misplaced block on the table, and then builds the goal."""
    finished, wanted = finished_stacks(stacks.goal), supports(stacks.goal)
    plan, left = [], []
    for stack in stacks.start:
        while stack not in finished and len(stack) > 1:
            plan.append((stack[-1], TABLE))
            stack = stack[:-1]
        left.append(stack)
    standing = supports(left)
    plan += [(block, below) for block, below in wanted.items() if below != standing.get(block, TABLE)]
    return listed(map(written, plan))


_FEATURES = (
    "stack",
    "place in the goal",
    "number of blocks kept waiting",
    "need for the block uncovered",
    "nearness to a block that can be placed",
    "burial of the blocks that belong under it",
)
_NO_LIMIT = Strategy("ignore the limit on moves", "omission", _ignore_the_limit)
_CAREFUL = [
    Strategy(f"{rule.name}, after the blocks that must move twice", "greedy", rule.play)
    for rule in greedy_rules(partial(_greedy, True), *_FEATURES)
]

_AHEAD = [
    Strategy(f"the block that {name}", "greedy", partial(_looking_ahead, *counted))
    for name, counted in {
        "ends the most deadlocks and frees the most others": (True, True),
        "ends the most deadlocks": (True, False),
        "frees the most others": (False, True),
    }.items()
]

SCREEN = [_NO_LIMIT, *_AHEAD, *[_AHEAD[1]] * 5, *_CAREFUL[::-1], *_AHEAD, *[_AHEAD[1]] * 2]
STRATEGIES = [_NO_LIMIT, *greedy_rules(partial(_greedy, False), *_FEATURES), *_CAREFUL, *_AHEAD]
