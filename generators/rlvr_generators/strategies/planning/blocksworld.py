"""Cheap ways to restack blocks: place a block where one can be placed, and otherwise set one aside by a rule."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from typing import cast

from rlvr_generators.planning.restacking import BITS, Move, Yard, supports, written
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.greedy import Choose, greedy_rules
from rlvr_generators.wording import listed
from rlvr_verifiers.rules.planning.blocksworld import TABLE

Feature = Callable[[Yard, str, int], float]
"""How promising it looks to set a stack's top block aside, while some misplaced blocks have not moved."""


def _waiting_for(yard: Yard, block: str) -> int:
    return yard.under_at_start[block] | yard.above_in_goal[block] | yard.buried[block]


def _kept_waiting(yard: Yard, stack: str, unmoved: int) -> int:
    return (_waiting_for(yard, stack[-1]) & unmoved).bit_count()


def _tops_kept_waiting(yard: Yard, stack: str, unmoved: int) -> int:
    waiting = _waiting_for(yard, stack[-1]) & unmoved
    return sum([bool(BITS[block] & waiting) for block, above in yard.above_at_start.items() if not above & unmoved])


def _circles_of_two(yard: Yard, stack: str, unmoved: int) -> int:
    return (yard.waits[stack[-1]] & _waiting_for(yard, stack[-1]) & unmoved).bit_count()


def _circles_of_three(yard: Yard, stack: str, unmoved: int) -> int:
    awaited, waiting = yard.waits[stack[-1]] & unmoved, _waiting_for(yard, stack[-1]) & unmoved
    return sum([(others & waiting).bit_count() for block, others in yard.waits.items() if BITS[block] & awaited])


def _awaited(yard: Yard, stack: str, unmoved: int) -> int:
    return (yard.waits[stack[-1]] & unmoved).bit_count()


def _deadlocks(yard: Yard, stack: str, unmoved: int) -> int:
    return (yard.burying[stack[-1]] & yard.buried[stack[-1]] & unmoved).bit_count()


def _freed(yard: Yard, stack: str, unmoved: int) -> int:
    return -yard.place_all(unmoved ^ BITS[stack[-1]]).bit_count()


def _nearness(yard: Yard, stack: str, unmoved: int) -> int:
    for depth, block in enumerate(reversed(stack)):
        if not (yard.under_in_goal[block] | yard.burying[block]) & unmoved:
            return -depth
    return -len(BITS)


def _burial(yard: Yard, stack: str, unmoved: int) -> int:
    needed = yard.under_in_goal[stack[-1]] & unmoved
    return sum([1 + (above & unmoved).bit_count() for one, above in yard.above_at_start.items() if BITS[one] & needed])


def _height(yard: Yard, block: str) -> int:
    return yard.under_in_goal[block].bit_count()


def _lead(yard: Yard, stack: str, unmoved: int) -> float:
    return _height(yard, stack[-1]) - sum([_height(yard, block) for block in stack[:-1]]) / (len(stack) - 1)


_FEATURES: dict[str, Feature] = {
    "number of circles of three waits": _circles_of_three,
    "number of circles of two waits": _circles_of_two,
    "product of the waits for and by the block": lambda *option: _kept_waiting(*option) * _awaited(*option),
    "number of deadlocks ended": _deadlocks,
    "number of blocks waited for": _awaited,
    "number of deadlocks ended and blocks freed": lambda *option: _deadlocks(*option) + _freed(*option),
    "number of top blocks kept waiting": _tops_kept_waiting,
    "number of blocks freed": _freed,
    "lead in the goal over the blocks that it covers": _lead,
    "number of blocks still kept waiting": _kept_waiting,
    "stack": lambda yard, stack, _: len(stack),
    "place in the goal": lambda yard, stack, _: _height(yard, stack[-1]),
    "number of blocks kept waiting": lambda yard, stack, _: _kept_waiting(yard, stack, yard.misplaced),
    "need for the block uncovered": lambda yard, stack, _: -_height(yard, stack[-2]),
    "nearness to a block that can be placed": _nearness,
    "burial of the blocks that belong under it": _burial,
}


def _set_aside(careful: bool, features: Sequence[Feature], yard: Yard, choose: Choose) -> str:
    """If `careful`, it first takes any block that covers one which belongs somewhere under it."""

    def pick(stacks: list[str], unmoved: int) -> str:
        for stack in stacks:
            if careful and yard.under_at_start[stack[-1]] & yard.under_in_goal[stack[-1]] & unmoved:
                return stack[-1]
        return choose({stack[-1]: [feature(yard, stack, unmoved) for feature in features] for stack in stacks})

    return yard.set_aside(pick)


def _rules(careful: bool) -> list[Strategy]:
    """They answer with the blocks to set aside. Each works out only the features that it weighs."""
    rules = greedy_rules(partial(_set_aside, careful, []))
    for name, feature in _FEATURES.items():
        rules += greedy_rules(partial(_set_aside, careful, [feature]), name)[1:]
    return [*rules, greedy_rules(partial(_set_aside, careful, list(_FEATURES.values())), *_FEATURES)[-1]]


def _anywhere(feature: Feature, yard: Yard, choose: Choose) -> str:
    """Picks among all the blocks that both wait and are waited for, however deep they lie."""
    unmoved, aside = yard.misplaced, ""
    while left := yard.place_all(unmoved, aside) & yard.backwards.place_all(unmoved, aside):
        left &= ~sum([BITS[block] for block in aside])
        aside += choose({block: [feature(yard, block, left)] for block in yard.waits if BITS[block] & left})
    return aside


def _from_the_goal(rule: Strategy) -> Strategy:
    return Strategy(f"{rule.name}, from the goal", "greedy", lambda yard, rng: rule.play(yard.backwards, rng))


def _repaired(rule: Strategy) -> Strategy:
    """Goes once through the blocks that the rule sets aside, and spares each that the others make needless."""

    def play(yard: Yard, rng: Rng) -> str:
        aside = cast(str, rule.play(yard, rng))
        for block in aside:
            if not yard.place_all(yard.misplaced, others := aside.replace(block, "")):
                aside = others
        return aside

    return Strategy(f"{rule.name}, then repairs", "greedy", play)


def _by_way_of_the_table(yard: Yard) -> list[Move]:
    """Puts every misplaced block on the table, and then builds the goal."""
    cleared = [(block, TABLE) for stack in yard.start for block in stack[:0:-1] if block in yard.waits]
    built = [(block, below) for block, below in supports(yard.goal).items() if block in yard.waits and below != TABLE]
    return cleared + built


def _ignore_the_limit(yards: Sequence[Yard], rng: Rng) -> str:
    return listed(written(map(_by_way_of_the_table, yards)))


def _all_aside(yard: Yard, rng: Rng) -> str:
    """The blocks that `_ignore_the_limit` moves twice."""
    return "".join([block for block in yard.waits if yard.under_at_start[block] and yard.under_in_goal[block]])


def _plan(rule: Strategy, yards: Sequence[Yard], rng: Rng) -> str:
    return listed(written(yard.plan(cast(str, rule.play(yard, rng))) for yard in yards))


def wins(rule: Strategy, yard: Yard, rng: Rng) -> bool:
    """Judges a rule of `SCREEN`, without writing its plan out."""
    return yard.is_shortest(cast(str, rule.play(yard, rng)))


_CAREFUL = _rules(True)
_HIGHEST = _CAREFUL[1:-1:2]
_ALL_ASIDE = Strategy("set every block aside", "omission", _all_aside)
_BACKWARDS = list(map(_from_the_goal, _HIGHEST))
_ANYWHERE = [
    Strategy(f"the highest {name}, at any depth", "greedy", greedy_rules(partial(_anywhere, feature), name)[1].play)
    for name, feature in list(_FEATURES.items())[:3]
]
_REPAIRED = list(map(_repaired, [*_ANYWHERE, *chain.from_iterable(zip(_HIGHEST, _BACKWARDS, strict=True))]))

SCREEN = [_ALL_ASIDE, *_REPAIRED[:19]]
STRATEGIES = [
    Strategy("ignore the limit on moves", "omission", _ignore_the_limit),
    *(Strategy(rule.name, "greedy", partial(_plan, rule)) for rule in (*_rules(False), *_REPAIRED)),
    *(
        Strategy(f"{rule.name}, after the blocks that must move twice", "greedy", partial(_plan, rule))
        for rule in _CAREFUL
    ),
]
