"""Ways to pick a number without ranking the list."""

from collections import Counter
from statistics import median_high
from typing import NamedTuple

from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.omission import omissions

_ROUNDINGS = {"the last digit": 10, "the last two digits": 100}


class Facts(NamedTuple):
    numbers: list[int]
    rank: int


def _solve(facts: Facts, ignored: str, rng: Rng) -> str:
    numbers, rank = facts
    if ignored == "the rank":
        return str(max(numbers))
    if ignored == "the second half of each number":
        by_beginning = sorted(rng.shuffled(map(str, numbers)), key=lambda text: text[: len(text) // 2])
        return by_beginning[-rank]
    if ignored in _ROUNDINGS:
        return str(sorted(rng.shuffled(numbers), key=lambda number: number // _ROUNDINGS[ignored])[-rank])
    kept = sorted(numbers[: len(numbers) - len(numbers) // 3])
    return str(kept[-min(rank, len(kept))])


def _from_a_sample(facts: Facts, rng: Rng) -> str:
    numbers, rank = facts
    sample = sorted(rng.sample(numbers, len(numbers) - len(numbers) // 3))
    return str(sample[-max(1, round(rank * len(sample) / len(numbers)))])


def _in_a_full_group(facts: Facts, rng: Rng) -> str:
    """The number that is nearest to a sample's answer, in the largest groups that share all but the last digit."""
    sizes, estimate = Counter(number // 10 for number in facts.numbers), int(_from_a_sample(facts, rng))
    return str(min(facts.numbers, key=lambda number: (-sizes[number // 10], abs(number - estimate))))


def _interpolate(facts: Facts, rng: Rng) -> str:
    numbers, rank = facts
    expected = max(numbers) - (max(numbers) - min(numbers)) * (rank - 1) // (len(numbers) - 1)
    return str(min(numbers, key=lambda number: abs(number - expected)))


def _count_groups(facts: Facts, rng: Rng) -> str:
    """Takes the groups that differ only in the last digit to be of one size, and ranks only one of them."""
    numbers, rank = facts
    beginnings = sorted({number // 10 for number in numbers}, reverse=True)
    place, within = divmod((2 * rank - 1) * len(beginnings), 2 * len(numbers))
    group = sorted((number for number in numbers if number // 10 == beginnings[place]), reverse=True)
    return str(group[within * len(group) // (2 * len(numbers))])


STRATEGIES = [
    *omissions(_solve, *_ROUNDINGS, "the rank", "the second half of each number", "the last third of the list"),
    Strategy("the same quantile of two thirds of the list", "omission", _from_a_sample),
    Strategy("that quantile, moved to a full group", "surface", _in_a_full_group),
    Strategy("the number nearest to where an even spread would put it", "surface", _interpolate),
    Strategy("count the groups that share all but the last digit", "surface", _count_groups),
    Strategy("the median", "surface", lambda facts, _: str(median_high(facts.numbers))),
    Strategy("the number at that place in the list", "surface", lambda facts, _: str(facts.numbers[facts.rank - 1])),
]
