"""Cheap strategies for FindError."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.omission import omissions
from rlvr_generators.wording import listed

LONG = 10**5
"""Results from here up are costly to check in full."""


class Step(NamedTuple):
    symbol: str
    worked_out: int
    """The value of its left side."""
    claimed: int


def _flagged(steps: Sequence[Step], looks_wrong: Callable[[int, Step], bool]) -> str:
    return listed(index + 1 for index, step in enumerate(steps) if looks_wrong(index, step)) or "0"


def _comparing(name: str, *views: Callable[[int], object]) -> Strategy:
    def looks_wrong(_: int, step: Step) -> bool:
        return any(view(step.worked_out) != view(step.claimed) for view in views)

    return Strategy(name, "surface", lambda steps, _: _flagged(steps, looks_wrong))


def _remainders(modulus: int) -> Strategy:
    return _comparing(f"compare remainders by {modulus}", lambda value: value % modulus)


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


def _ignoring(steps: Sequence[Step], kind: str, _: object) -> str:
    skipped = _SKIPPED[kind]
    return _flagged(steps, lambda i, step: not skipped(i / len(steps), step) and step.worked_out != step.claimed)


STRATEGIES = (
    *omissions(_ignoring, *_SKIPPED),
    _comparing("compare digit sums", lambda value: value % 9),
    _comparing("compare alternating digit sums", lambda value: value % 11),
    _comparing("compare the last two digits", lambda value: value % 100),
    _comparing("compare the last four digits", lambda value: value % 10_000),
    _comparing("compare the last five digits", lambda value: value % 100_000),
    # The slips have room for only so many factors, and 53 stands for all that they lack.
    *(_remainders(modulus) for modulus in (7, 13, 17, 19, 37, 41, 53, 101, 999, 1_001)),
    _comparing("compare both ends", lambda value: str(abs(value))[:3], lambda value: value % 1_000),
    _comparing("compare four digits at both ends", lambda value: str(abs(value))[:4], lambda value: value % 10_000),
    _comparing("compare the size and the first digits", _size),
    _comparing("all the quick checks together", _size, lambda value: value % (7 * 9 * 11 * 100)),
)
