"""Strategies that solve a problem properly, but with one kind of its facts left out."""

from collections.abc import Callable
from typing import TypeVar

from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Attempt, Strategy

__all__ = ["omissions"]

Facts = TypeVar("Facts")


def omissions(solve: Callable[[Facts, str, Rng], Attempt], *kinds: str) -> list[Strategy]:
    """One strategy for each kind of stated fact.

    Args:
        solve: Takes the facts, the kind to ignore and an `Rng`. Where the other facts leave several answers, it
            should give one of them at random.
        *kinds: Each completes the words "ignore ...", as "the sales" does.
    """

    def ignoring(kind: str) -> Strategy:
        return Strategy(f"ignore {kind}", "omission", lambda facts, rng: solve(facts, kind, rng))

    return [ignoring(kind) for kind in kinds]
