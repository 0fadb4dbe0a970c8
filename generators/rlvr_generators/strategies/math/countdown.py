"""Ways to aim at a target with little or no search, for Countdown and Game24."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations, product
from math import prod
from typing import NamedTuple

from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.greedy import Choose, greedy_rules

Part = tuple[int, str]
"""A positive value, and the expression that makes it."""

_TRIED_IN_FULL = 3
_LEFT_BY_SHRINKING = 4


class Facts(NamedTuple):
    numbers: list[int]
    target: int


def _parts(facts: Facts) -> list[Part]:
    return [(number, str(number)) for number in facts.numbers]


def _joins(one: Part, other: Part) -> Iterator[Part]:
    (large, left), (small, right) = max(one, other), min(one, other)
    yield large + small, f"({left} + {right})"
    yield large * small, f"({left} * {right})"
    if large > small:
        yield large - small, f"({left} - {right})"
    if large % small == 0:
        yield large // small, f"({left} / {right})"


def _steps(parts: list[Part]) -> Iterator[list[Part]]:
    """What is left after each way to join two parts. The new part comes first."""
    for one, other in combinations(range(len(parts)), 2):
        rest = [part for place, part in enumerate(parts) if place not in (one, other)]
        for joined in _joins(parts[one], parts[other]):
            yield [joined, *rest]


def _nearest(parts: list[Part], target: int) -> Part:
    if len(parts) == 1:
        return parts[0]
    return min((_nearest(step, target) for step in _steps(parts)), key=lambda part: abs(part[0] - target))


def _forwards(facts: Facts, choose: Choose) -> str:
    parts = _parts(facts)
    while len(parts) > _TRIED_IN_FULL:
        options = {
            tuple(step): (-min(abs(value - facts.target) for value, _ in step), -step[0][0]) for step in _steps(parts)
        }
        parts = list(choose(options))
    return _nearest(parts, facts.target)[1]


def _running_total(facts: Facts, rng: Rng) -> str:
    total, *rest = rng.shuffled(_parts(facts))
    while len(rest) >= _TRIED_IN_FULL:
        options = [(joined, part) for part in rest for joined in _joins(total, part)]
        total, used = min(options, key=lambda option: abs(option[0][0] - facts.target))
        rest.remove(used)
    return _nearest([total, *rest], facts.target)[1]


def _backwards(parts: list[Part], target: int) -> str:
    """Divide by the largest factor that is at hand, or else add or subtract a number so that one divides next."""
    if len(parts) <= _TRIED_IN_FULL:
        return _nearest(parts, target)[1]
    singles = [[part, *parts[:place], *parts[place + 1 :]] for place, part in enumerate(parts)]
    if factors := [step for step in (*singles, *_steps(parts)) if step[0][0] > 1 and target % step[0][0] == 0]:
        (value, text), *rest = max(factors)
        return f"({_backwards(rest, target // value)} * {text})"

    def next_factor(option: tuple[list[Part], int]) -> int:
        (first, *others), sign = option
        return max((value for value, _ in others if (target - sign * first[0]) % value == 0), default=0)

    ((value, text), *rest), sign = max(product(singles, (1, -1)), key=next_factor)
    return f"({_backwards(rest, target - sign * value)} {'+' if sign > 0 else '-'} {text})"


def _signed_sum(parts: list[Part], target: int) -> str | None:
    for signs in product((1, -1), repeat=len(parts)):
        if sum([sign * value for sign, (value, _) in zip(signs, parts, strict=True)]) == target:
            terms = sorted(f"{'+' if sign > 0 else '-'} {text}" for sign, (_, text) in zip(signs, parts, strict=True))
            return " ".join(terms).removeprefix("+ ")
    return None


def _sums_only(facts: Facts, rng: Rng) -> str | None:
    return _signed_sum(_parts(facts), facts.target)


def _one_product(facts: Facts, rng: Rng) -> str | None:
    scaled = (step for step in _steps(_parts(facts)) if "*" in step[0][1] or "/" in step[0][1])
    return next(filter(None, (_signed_sum(step, facts.target) for step in scaled)), None)


def _nearest_product(parts: list[Part], target: int, kept: int = 0) -> tuple[int, Part, list[Part]]:
    """Its distance from the target, the product, and the parts left over. The first `kept` parts are factors."""
    places = range(len(parts))
    choices = (
        (*places[:kept], *some) for size in range(1, len(parts) - kept) for some in combinations(places[kept:], size)
    )
    chosen = min(choices, key=lambda some: abs(prod([parts[place][0] for place in some]) - target))
    value, text = prod(parts[place][0] for place in chosen), " * ".join(parts[place][1] for place in chosen)
    return abs(value - target), (value, text), [parts[place] for place in places if place not in chosen]


def _product_first(facts: Facts, rng: Rng, bracket: bool = False) -> str:
    parts, target = _parts(facts), facts.target
    if len(parts) <= _TRIED_IN_FULL:
        return _nearest(parts, target)[1]
    starts = [step for step in _steps(parts) if "+" in step[0][1] or "-" in step[0][1]] if bracket else [parts]
    gap, (value, text), rest = min(_nearest_product(start, target, kept=bracket) for start in starts)
    return f"{text} {'+' if value < target else '-'} {_backwards(rest, gap)}"


def _shrunk(facts: Facts, pick: Callable[[list[Part]], int]) -> Part:
    """Two neighbours in size give way to their difference, until few are left. `pick` gives the smaller's place."""
    parts = sorted(_parts(facts))
    while len(parts) > _LEFT_BY_SHRINKING:
        place = pick(parts)
        (small, right), (large, left) = parts[place : place + 2]
        parts[place : place + 2] = [
            (large - small, f"({left} - {right})") if large > small else (1, f"({left} / {right})")
        ]
        parts.sort()
    return _nearest(parts, facts.target)


def _largest_pair(parts: list[Part]) -> int:
    return len(parts) - 2


def _closest_pair(parts: list[Part]) -> int:
    return min(range(len(parts) - 1), key=lambda place: parts[place + 1][0] - parts[place][0])


def falls_to_shrinking(facts: Facts) -> bool:
    """Subtracting the two largest is the rule that leaves the smallest numbers, and so wins most often."""
    return _shrunk(facts, _largest_pair)[0] == facts.target


SHRINKING_STRATEGIES = [
    Strategy(
        "subtract the two largest until four are left, and search those",
        "greedy",
        lambda facts, _: _shrunk(facts, _largest_pair)[1],
    ),
    Strategy(
        "subtract the two closest until four are left, and search those",
        "greedy",
        lambda facts, _: _shrunk(facts, _closest_pair)[1],
    ),
]
"""For a target that is smaller than the numbers."""

STRATEGIES = [
    Strategy("the nearest product, and the gap from the rest", "greedy", _product_first),
    Strategy(
        "the nearest product with a bracket, and the gap from the rest", "greedy", partial(_product_first, bracket=True)
    ),
    Strategy("add and subtract only", "omission", _sums_only),
    Strategy("one product or quotient, and then add and subtract", "greedy", _one_product),
    Strategy("keep a running total near the target", "greedy", _running_total),
    Strategy("divide the target by what fits", "greedy", lambda facts, _: _backwards(_parts(facts), facts.target)),
    *greedy_rules(_forwards, "closeness to the target", "shrinking of the numbers"),
]
