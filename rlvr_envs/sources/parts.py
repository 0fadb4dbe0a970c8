"""The weighted parts of a mix, and which of them each position falls to."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import ceil
from typing import Annotated, Any

import msgspec

from rlvr_envs.core.options import section
from rlvr_envs.sources.selection import parse_levels

_HALF = Fraction(1, 2)
_part = section("A part of a mix")


class Part(msgspec.Struct, kw_only=True):
    """Some envs at some levels. They share the weight evenly."""

    envs: Annotated[list[str], _part("Env ids, short names or families, each with levels of its own or none.")] = []
    difficulty: Annotated[int | str | list[int] | None, _part("The levels of the other envs.")] = None
    weight: Annotated[float, _part("The part's share, against the weights of the others.", gt=0, le=1e12)] = 1.0
    knobs: Annotated[dict[str, Any], _part("Overrides of the levels' knobs.")] = {}

    @property
    def levels(self) -> list[int]:
        """Those of `difficulty`, which the envs without levels of their own take."""
        return [] if self.difficulty is None else parse_levels(self.difficulty)

    @property
    def exact_weight(self) -> Fraction:
        """As it was written, so that 0.1 and 0.3 are exactly 1 to 3."""
        return Fraction(str(self.weight))


def counts_before(position: int, weights: Sequence[Fraction]) -> list[int]:
    """How many of the positions before this one fall to each part.

    Row k of a part is due at (k + 1/2) / weight, and rows come in the order in which they are due. This is
    Sainte-Laguë's method, so every prefix is near the weights, and exact wherever they divide it.
    """
    # By this time no part is more than half a row ahead of its share, so at most `position` rows were due.
    time = max(0, position - len(weights)) / sum(weights, Fraction())
    counts = [ceil(time * weight - _HALF) for weight in weights]
    for _ in range(position - sum(counts)):
        counts[next_part(counts, weights)] += 1
    return counts


def next_part(counts: Sequence[int], weights: Sequence[Fraction]) -> int:
    """The part whose next row is due first. Ties go to the earlier part."""
    return min(range(len(weights)), key=lambda part: (counts[part] + _HALF) / weights[part])


def turns(weights: Sequence[Fraction]) -> Iterator[int]:
    """The part of every position, from the first on."""
    counts = [0] * len(weights)
    while True:
        part = next_part(counts, weights)
        counts[part] += 1
        yield part
