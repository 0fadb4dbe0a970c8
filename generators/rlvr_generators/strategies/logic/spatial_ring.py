"""Cheap strategies for SpatialRing. An offset is positive if it is clockwise."""

from collections.abc import Sequence
from typing import NamedTuple

from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.omission import omissions

Fact = tuple[str, int, str]
"""An object, and its offset from another."""


class Walk(NamedTuple):
    size: int
    facts: Sequence[Fact]
    start: str
    moves: Sequence[int]


def _reached(walk: Walk) -> dict[str, int]:
    """The offsets of the objects that facts connect with the start, whole turns included, nearest first."""
    places, waiting = {walk.start: 0}, [walk.start]
    for here in waiting:
        for one, offset, other in walk.facts:
            for known, new, gap in ((other, one, offset), (one, other, -offset)):
                if known == here and new not in places:
                    places[new] = places[here] + gap
                    waiting.append(new)
    return places


def _variants(walk: Walk) -> dict[str, Walk]:
    _, facts, _, moves = walk
    moving: dict[str, Sequence[int]] = {
        "the direction of moves": [abs(move) for move in moves],
        "clockwise moves": [move for move in moves if move < 0],
        "counterclockwise moves": [move for move in moves if move > 0],
        "the first move": moves[1:],
        "the last move": moves[:-1],
        "all moves but the last": moves[-1:],
    }
    knowing: dict[str, Sequence[Fact]] = {
        "the direction of facts": [(one, abs(offset), other) for one, offset, other in facts],
        "the distance of facts": [(one, 1 if offset > 0 else -1, other) for one, offset, other in facts],
        "clockwise facts": [fact for fact in facts if fact[1] < 0],
        "counterclockwise facts": [fact for fact in facts if fact[1] > 0],
        "a third of the facts": facts[len(facts) // 3 :],
    }
    variants = {kind: walk._replace(moves=some) for kind, some in moving.items()}
    return variants | {kind: walk._replace(facts=some) for kind, some in knowing.items()}


def _ignoring(walk: Walk, kind: str, rng: Rng) -> str:
    seen = _variants(walk)[kind]
    places, names = _reached(seen), list(_reached(walk))
    there = [name for name, place in places.items() if (place - sum(seen.moves)) % walk.size == 0]
    return rng.choice(there or [name for name in names if name not in places] or names)


def _on_a_line(walk: Walk, _: Rng) -> str:
    places = _reached(walk)
    return min(places, key=lambda name: abs(places[name] - sum(walk.moves)))


STRATEGIES = (
    Strategy("ignore that the ring closes", "omission", _on_a_line),
    *omissions(_ignoring, *_variants(Walk(1, (), "", ()))),
    Strategy("the object most facts away from the start", "surface", lambda walk, _: list(_reached(walk))[-1]),
)
