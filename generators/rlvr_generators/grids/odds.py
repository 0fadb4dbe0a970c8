"""Keep puzzles that need case splits and every kind of fact, and work out what a player without them earns."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from typing import Any, TypeVar

from rlvr_generators.knobs import knob
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.grids.likeliest import Estimate, by_other_places, surprise
from rlvr_generators.strategies.propagation import Network

Facts = TypeVar("Facts")

PARTIAL_CREDIT = "the share of blanks filled rightly, above chance, and with `odds` above what needs no case split"
_RUNS = 5
_RIVALS = 4
_COUNTED_ODDS = 3
"""Counting estimates the chances so well that few puzzles reach higher odds against it."""
_GUESSED_SHARE = 0.6
"""A little over what guessing earns on the cells that propagation leaves open, since few values are left for each."""


def odds_knob() -> Any:
    return knob("one rule at a time, with a guess when stuck, should win once in so many", low=1, high=32, default=1)


def check_odds(odds: int, cells: int, fewest: int) -> None:
    """A small grid hardly ever needs a case split."""
    if odds > 1 and cells < fewest:
        raise ValueError(f"odds above 1 need a grid of at least {fewest} cells")


def each_matters(state: Callable[[Facts, str], Network], facts: Facts, kinds: Sequence[str], rng: Rng) -> bool:
    """Whether the puzzle has several solutions without any one of these kinds of fact."""
    return all(len(list(islice(state(facts, kind).solutions(rng), _RIVALS))) == _RIVALS for kind in kinds)


def deep_puzzle(
    draw: Callable[[Rng], tuple[Facts, list[int]]],
    state: Callable[[Facts], Network],
    odds: int,
    tries: int,
    rng: Rng,
    *counters: Callable[[Facts], Estimate],
) -> tuple[Facts, list[int], float]:
    """The first puzzle that reaches the odds, or else the deepest of so many tries, with its solution and credit floor.

    Where no case split is asked for or needed, propagation is the skill itself, and the floor is 0.

    Args:
        draw: Makes a puzzle, and the value of each variable in its solution.
        state: States a puzzle as variables and constraints.
        odds: Guesses that are never undone should find the solution only once in so many runs.
        tries: It bounds the time of an unlucky draw.
        rng: The source of randomness.
        *counters: Guesses by their counts of each line's fillings must fail too. That costs time, so they are for
            the puzzles that they would often win.
    """
    if odds == 1:
        return *draw(rng), 0.0
    tried = []
    for _ in range(tries):
        facts, solution = draw(rng)
        network = state(facts)
        masks = network.propagated()
        blanks, still_open = (sum([mask.bit_count() > 1 for mask in stage]) for stage in (network.masks, masks))
        floor = 1 - (1 - _GUESSED_SHARE) * still_open / blanks if still_open else 0.0
        reached = _odds_against_guessing(network, masks, solution, odds, rng)
        for counter in counters:
            if reached < odds:
                break
            counted = surprise(network, counter(facts), masks, solution, _COUNTED_ODDS)
            reached = reached if counted >= min(odds, _COUNTED_ODDS) else counted
        if reached >= odds:
            return facts, solution, floor
        tried.append(((reached, still_open), (facts, solution, floor)))
    return max(tried, key=lambda entry: entry[0])[1]


def _odds_against_guessing(network: Network, start: list[int], solution: list[int], enough: int, rng: Rng) -> float:
    """The lower of the odds against informed guesses and against random ones. It stops once the verdict is clear."""
    if (informed := surprise(network, partial(by_other_places, network), start, solution, enough)) < enough:
        return informed
    chances = 0.0
    for run in range(1, _RUNS + 1):
        chances += 1 / network.odds(solution, rng, start, 2 * enough)
        if chances * enough > _RUNS or (run > 2 and chances * 2 * enough <= run):
            break
    return run / chances
