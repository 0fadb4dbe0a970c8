"""Cheap strategies for FindError."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.omission import omissions
from rlvr_generators.wording import listed

LONG = 10**5
"""Results from here up are costly to check in full."""
_ROUND_SLIPS = [factor * 10**zeros for zeros in range(5) for factor in (1, 9, 99, 693, 9_009)]


class Step(NamedTuple):
    symbol: str
    worked_out: int
    """The value of its left side."""
    claimed: int


class Solution(NamedTuple):
    steps: Sequence[Step]
    asks_for_values: bool


def _flagged(
    solution: Solution,
    looks_wrong: Callable[[int, Step], bool],
    mended: Callable[[Step], int] = lambda step: step.worked_out,
) -> str:
    """By default, the steps that look wrong are worked out in full."""
    flagged = [(index, step) for index, step in enumerate(solution.steps) if looks_wrong(index, step)]
    return listed(mended(step) if solution.asks_for_values else index + 1 for index, step in flagged) or "0"


def _comparing(name: str, *views: Callable[[int], object]) -> Strategy:
    def looks_wrong(_: int, step: Step) -> bool:
        return any(view(step.worked_out) != view(step.claimed) for view in views)

    return Strategy(name, "surface", lambda solution, _: _flagged(solution, looks_wrong))


def _remainders(modulus: int) -> Strategy:
    return _comparing(f"compare remainders by {modulus}", lambda value: value % modulus)


def _remainders_alone(modulus: int, units: Sequence[int]) -> Callable[[Solution, object], str]:
    """It works nothing out. It takes a slip for the least multiple of one of the units that explains the remainder."""

    def looks_wrong(_: int, step: Step) -> bool:
        return (step.worked_out - step.claimed) % modulus != 0

    def mended(step: Step) -> int:
        guesses = (step.claimed + way * times * unit for times in range(modulus) for unit in units for way in (1, -1))
        return next(guess for guess in guesses if (step.worked_out - guess) % modulus == 0)

    return lambda solution, _: _flagged(solution, looks_wrong, mended)


def _size(value: int) -> object:
    return str(value)[:2], len(str(value))


_SKIPPED: dict[str, Callable[[float, Step], bool]] = {
    "the sums": lambda _, step: step.symbol == "+",
    "the differences": lambda _, step: step.symbol == "-",
    "the products": lambda _, step: step.symbol == "*",
    "the first third": lambda place, _: place < 1 / 3,
    "the middle third": lambda place, _: 1 / 3 <= place < 2 / 3,
    "the last third": lambda place, _: place >= 2 / 3,
    "the long results": lambda _, step: abs(step.claimed) >= LONG,
}


def _ignoring(solution: Solution, kind: str, _: object) -> str:
    skipped, count = _SKIPPED[kind], len(solution.steps)
    return _flagged(solution, lambda i, step: not skipped(i / count, step) and step.worked_out != step.claimed)


STRATEGIES = (
    *omissions(_ignoring, *_SKIPPED),
    _comparing("compare digit sums", lambda value: value % 9),
    _comparing("compare alternating digit sums", lambda value: value % 11),
    _comparing("compare the last two digits", lambda value: value % 100),
    _comparing("compare the last four digits", lambda value: value % 10_000),
    _comparing("compare the last five digits", lambda value: value % 100_000),
    *(_remainders(modulus) for modulus in (7, 13, 17, 19, 37, 41, 101, 999, 1_001)),
    # The slips have room for only so many factors, and these primes stand for all that they lack.
    Strategy("compare remainders by 53", "surface", _remainders_alone(53, [1])),
    Strategy("compare remainders by 997, and expect round slips", "surface", _remainders_alone(997, _ROUND_SLIPS)),
    _comparing("compare both ends", lambda value: str(abs(value))[:3], lambda value: value % 1_000),
    _comparing("compare four digits at both ends", lambda value: str(abs(value))[:4], lambda value: value % 10_000),
    _comparing("compare the size and the first digits", _size),
    _comparing("all the quick checks together", _size, lambda value: value % (7 * 9 * 11 * 100)),
)
