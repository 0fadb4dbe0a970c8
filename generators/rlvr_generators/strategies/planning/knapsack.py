"""Cheap ways to pack a knapsack: greedy rules, exchanges that improve them, and facts left out."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate, combinations
from typing import NamedTuple

from rlvr_generators.planning.packing import Item, best_load
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.omission import omissions
from rlvr_generators.strategies.planning.portions import portions, without
from rlvr_generators.wording import listed

Merit = Callable[[Item], float]

MERITS: dict[str, Merit] = {
    "value for weight": lambda item: item.value / item.weight,
    "value less weight": lambda item: item.value - item.weight,
    "value": lambda item: item.value,
}


class Offer(NamedTuple):
    items: Sequence[Item]
    capacity: int


_Bundle = tuple[int, int, Sequence[Item]]
"""The weight and value of some items, and the items."""


def greedy_load(offer: Offer, merit: Merit) -> list[Item]:
    """Goes through the items from the highest merit down, and takes each that still fits."""
    load, room = [], offer.capacity
    for item in sorted(offer.items, key=merit, reverse=True):
        if item.weight <= room:
            load.append(item)
            room -= item.weight
    return load


def _bundles(items: Sequence[Item], most: int) -> list[_Bundle]:
    """Every choice of up to `most` items, which is 1 or 2."""
    bundles: list[_Bundle] = [(0, 0, ()), *((item.weight, item.value, (item,)) for item in items)]
    if most == 2:
        bundles += [(a.weight + b.weight, a.value + b.value, (a, b)) for a, b in combinations(items, 2)]
    return bundles


def _improved(offer: Offer, load: list[Item], most: int) -> list[Item]:
    """Makes the best exchange of up to `most` items for up to `most` others, for as long as one gains anything."""
    while True:
        room = offer.capacity - sum(item.weight for item in load)
        # Only a bundle that is worth more than every lighter one is worth taking.
        weights, offered = list[int](), list[_Bundle]()
        for bundle in sorted(_bundles([item for item in offer.items if item not in load], most)):
            if not offered or bundle[1] > offered[-1][1]:
                weights.append(bundle[0])
                offered.append(bundle)
        gain, exchanged = 0, load
        for weight, value, old in _bundles(load, most):
            _, worth, new = offered[bisect_right(weights, room + weight) - 1]
            if worth - value > gain:
                gain, exchanged = worth - value, [*(item for item in load if item not in old), *new]
        if not gain:
            return load
        load = exchanged


def _greedy(merit: Merit, exchanged: int, offer: Offer, rng: Rng) -> str:
    offer = offer._replace(items=rng.shuffled(offer.items))  # This breaks ties at random.
    load = greedy_load(offer, merit)
    return listed(item.number for item in (_improved(offer, load, exchanged) if exchanged else load))


def _greedy_rules(exchanged: int, ending: str) -> list[Strategy]:
    merits: dict[str, Merit] = {f"the highest {name}": merit for name, merit in MERITS.items()}
    merits |= {"the highest value over the going rate": _surplus}
    merits |= {"the lowest weight": lambda item: -item.weight, "a random order": lambda _: 0}
    return [Strategy(name + ending, "greedy", partial(_greedy, merit, exchanged)) for name, merit in merits.items()]


def _near_the_break(merit: Merit, calls: int, exchanged: int, offer: Offer, rng: Rng) -> str:
    """Follows the order of merit, but chooses properly among some items around the first that does not fit."""
    items = sorted(rng.shuffled(offer.items), key=merit, reverse=True)
    first = max(0, bisect_right(list(accumulate(item.weight for item in items)), offer.capacity) - calls // 2)
    room = offer.capacity - sum(item.weight for item in items[:first])
    load = items[:first] + best_load(items[first : first + calls], room)
    return listed(item.number for item in (_improved(offer, load, exchanged) if exchanged else load))


def _surplus(item: Item) -> float:
    return item.value - 1.5 * item.weight


def _ignoring(offer: Offer, kind: str, rng: Rng) -> str:
    items = rng.shuffled(without(kind, offer.items, rng))
    if kind == "the values":
        items = [item._replace(value=item.weight) for item in items]
    return listed(item.number for item in best_load(items, offer.capacity))


_OMISSIONS = omissions(_ignoring, "the values", *portions("items"))
_SWAPS = _greedy_rules(1, ", then swaps")
_EXCHANGES = _greedy_rules(2, ", then exchanges of up to two items")
_CORES = [
    Strategy(
        f"the highest {name}, then the best of {calls} close calls{ending}",
        "greedy",
        partial(_near_the_break, merit, calls, exchanged),
    )
    for calls, exchanged, ending in (
        (10, 0, ""),
        (14, 0, ""),
        (4, 2, " and exchanges"),
        (6, 2, " and exchanges"),
        (10, 2, " and exchanges"),
    )
    for name, merit in (("value for weight", MERITS["value for weight"]), ("value over the going rate", _surplus))
]

SMALL_SCREEN = [_OMISSIONS[0], *_EXCHANGES, _EXCHANGES[-1], *_SWAPS[:2]]
"""For offers so small that ten items are most of them."""
SCREEN = [*_CORES[2:], *_EXCHANGES]
"""The generator draws again if one of these wins. The other rules show whether that also stops their neighbours."""
STRATEGIES = [*_OMISSIONS, *_greedy_rules(0, ""), *_SWAPS, *_EXCHANGES, *_CORES]
