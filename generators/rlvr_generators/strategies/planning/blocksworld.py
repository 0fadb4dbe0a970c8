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
        features = {}
        for stack in options:
            placeable = [
                depth for depth, block in enumerate(stack[::-1]) if not under[block] or under[block][-1] in ready
            ]
            nearness = -min(placeable, default=len(under))
            features[stack] = len(stack), len(under[stack[-1]]), waited_for[stack[-1]], -len(under[stack[-2]]), nearness
        return choose(features)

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
)
_NO_LIMIT = Strategy("ignore the limit on moves", "omission", _ignore_the_limit)
_CAREFUL = [
    Strategy(f"{rule.name}, after the blocks that must move twice", "greedy", rule.play)
    for rule in greedy_rules(partial(_greedy, True), *_FEATURES)
]

_STRONGEST = [rule for rule in _CAREFUL if "mix" in rule.name or "highest n" in rule.name]

SCREEN = [_NO_LIMIT, *_STRONGEST[::-1], *_CAREFUL, *_STRONGEST * 3, *_STRONGEST[-2:] * 2, *_CAREFUL[:1] * 3]
STRATEGIES = [_NO_LIMIT, *greedy_rules(partial(_greedy, False), *_FEATURES), *_CAREFUL]
