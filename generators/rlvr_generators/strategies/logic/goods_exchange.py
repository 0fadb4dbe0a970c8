"""The events of GoodsExchange, and cheap strategies for it."""

from collections.abc import Sequence
from typing import NamedTuple

from rlvr_generators.rng import Rng
from rlvr_generators.strategies.omission import omissions
from rlvr_generators.wording import listed

SWAP, HOLDER, HOLDERS, PASS, CONDITION = "plain swaps", "swaps with a holder", "swaps of two holders", "passes", "ifs"


class Event(NamedTuple):
    """Things are numbered as the people who hold them at first."""

    kind: str
    people: Sequence[int]
    things: Sequence[int] = ()


class Exchange(NamedTuple):
    names: Sequence[str]
    things: Sequence[str]
    events: Sequence[Event]


def ring_of(event: Event, held: Sequence[int]) -> list[int]:
    """The people who each pass their thing to the next."""
    if event.kind == CONDITION:
        one, other, third = event.people
        return [one if held[one] == event.things[0] else other, third]
    return [*event.people, *map(held.index, event.things)]


def pass_round(ring: Sequence[int], held: list[int]) -> None:
    for person, thing in zip([*ring[1:], ring[0]], [held[person] for person in ring], strict=True):
        held[person] = thing


def _ignoring(exchange: Exchange, kind: str, rng: Rng) -> str:
    start, events = range(len(exchange.names)), exchange.events
    held, half = list(start), len(events) // 2
    parts = {"the first half": events[half:], "the last half": events[:half]}
    for event in parts.get(kind, events):
        if kind == f"the {event.kind}":
            continue
        is_stale = kind == ("moves before a condition" if event.kind == CONDITION else "moves before a holder is named")
        ring = ring_of(event, start if is_stale else held)
        if event.kind == CONDITION:
            branch = {"that conditions can fail": 0, "that conditions can hold": 1, "what conditions say": rng.below(2)}
            ring[0] = event.people[branch[kind]] if kind in branch else ring[0]
        pass_round(ring[::-1] if kind == "the direction of passes" else ring, held)
    return listed(f"{name}: {exchange.things[thing]}" for name, thing in zip(exchange.names, held, strict=True))


STRATEGIES = omissions(
    _ignoring,
    *(f"the {kind}" for kind in (SWAP, HOLDER, HOLDERS, PASS, CONDITION)),
    "the first half",
    "the last half",
    "the direction of passes",
    "that conditions can fail",
    "that conditions can hold",
    "what conditions say",
    "moves before a condition",
    "moves before a holder is named",
)
