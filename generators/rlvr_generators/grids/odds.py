"""Keep puzzles that need case splits and every kind of fact, and work out what a player without them earns."""

from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from typing import Any, TypeVar

from rlvr_generators.knobs import knob
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.grids.likeliest import is_surprising
from rlvr_generators.strategies.propagation import Network

Facts = TypeVar("Facts")

PARTIAL_CREDIT = "the share of blanks filled rightly, above chance, and with `odds` above what needs no case split"
_RUNS = 5
_RIVALS = 4
_GUESSED_SHARE = 0.6
"""A little over what guessing earns on the cells that propagation leaves open, since few values are left for each."""


def odds_knob() -> Any:
    return knob("one rule at a time, with a guess when stuck, wins about once in so many", low=1, high=32, default=1)


def implied_odds(odds: int, given: Mapping[str, Any]) -> dict[str, Any]:
    """A level's odds are within reach only with its other knobs."""
    return {"odds": 1 if given else odds}


def eased(odds: int, attempt: int, patience: int) -> int:
    """The odds halve after each `patience` tries, which bounds the time of an unlucky draw. They stay above 1."""
    return max(odds >> attempt // patience, min(odds, 2))


def check_odds(odds: int, cells: int, fewest: int) -> None:
    """A small grid would fail only after a long search."""
    if odds > 1 and cells < fewest:
        raise ValueError(f"odds above 1 need a grid of at least {fewest} cells")


def each_matters(state: Callable[[Facts, str], Network], facts: Facts, kinds: Sequence[str], rng: Rng) -> bool:
    """Whether the puzzle has several solutions without any one of these kinds of fact."""
    return all(len(list(islice(state(facts, kind).solutions(rng), _RIVALS))) == _RIVALS for kind in kinds)


def cheap_credit(
    state: Callable[[Facts], Network], facts: Facts, solution: Sequence[int], odds: int, rng: Rng
) -> float:
    """The puzzle's credit floor, which is 1 if guesses that are never undone find its solution too often.

    Where no odds are asked for, propagation is the skill itself, and the floor is 0.
    """
    if odds == 1:
        return 0.0
    network = state(facts)
    masks = network.propagated()
    if not is_surprising(network, masks, solution, odds):
        return 1.0
    chances = 0.0
    for _ in range(_RUNS):
        chances += 1 / network.odds(solution, rng, masks, enough=2 * odds)
        if chances * odds > _RUNS:
            return 1.0
    blanks, still_open = (sum(mask.bit_count() > 1 for mask in stage) for stage in (network.masks, masks))
    return 1 - (1 - _GUESSED_SHARE) * still_open / blanks
