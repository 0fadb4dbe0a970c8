"""The cheap strategies that all puzzles share in which each cell gets a value."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from math import isqrt
from typing import TypeVar

from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.grids import likeliest
from rlvr_generators.strategies.grids.counting import by_listing, by_weighing
from rlvr_generators.strategies.omission import omissions
from rlvr_generators.strategies.propagation import Network, propagation, values_in
from rlvr_generators.wording import drawn

Facts = TypeVar("Facts")
Clue = TypeVar("Clue")

ROWS, COLUMNS, GIVENS = "the rows", "the columns", "the given numbers"
A_THIRD, FIRST_HALF, LAST_HALF = "every third clue", "the first half of the clues", "the last half of the clues"
SHARES = (A_THIRD, FIRST_HALF, LAST_HALF)
_SPLITS = 150
"""A search with a rule left out gives up after so many case splits, and guesses instead."""


def filling_rules(
    network: Callable[[Facts, str], Network], answer: Callable[[Facts, list[int]], str], *kinds: str
) -> list[Strategy]:
    """Propagation with several ways to guess, and a search that ignores each of the `kinds` of fact in turn.

    Args:
        network: States the facts as variables and constraints, without the kind that it is given.
        answer: Takes the facts and the value of each variable, and writes the answer.
        *kinds: Each completes the words "ignore ...".
    """

    def search_without(facts: Facts, kind: str, rng: Rng) -> str:
        relaxed = network(facts, kind)
        found = next(relaxed.solutions(rng, _SPLITS), None)
        return answer(facts, found or relaxed.guessed(rng))

    def guess_in_order(pick: Callable[[list[int]], int], facts: Facts, _: Rng) -> str:
        whole = network(facts, "")
        masks = whole.propagated()
        for variable, mask in enumerate(masks):
            if mask & mask - 1:
                whole.assign(masks, variable, pick(values_in(mask)))
        return answer(facts, [mask.bit_length() - 1 for mask in masks])

    def guess_the_likeliest(facts: Facts, _: Rng) -> str:
        whole = network(facts, "")
        return answer(facts, likeliest.guessed(whole, partial(likeliest.by_other_places, whole)))

    return [
        *propagation(lambda facts: network(facts, ""), answer),
        Strategy("the lowest value that fits the first open place", "greedy", partial(guess_in_order, min)),
        Strategy("the highest value that fits the first open place", "greedy", partial(guess_in_order, max)),
        Strategy("the value with the fewest other places", "greedy", guess_the_likeliest),
        *omissions(search_without, *kinds),
    ]


def most_fillings(
    network: Callable[[Facts], Network],
    answer: Callable[[Facts, list[int]], str],
    counter: Callable[[Facts], likeliest.Estimate] | None = None,
) -> Strategy:
    """The `counter` is for a puzzle that can count the fillings without listing them."""

    def play(facts: Facts, _: Rng) -> str:
        return answer(facts, likeliest.guessed(network(facts), (counter or by_listing(network))(facts)))

    return Strategy("the value that most fillings of its lines have", "greedy", play)


def weighed_fillings(network: Callable[[Facts], Network], answer: Callable[[Facts, list[int]], str]) -> Strategy:
    counting = most_fillings(network, answer, by_weighing(network))
    return replace(counting, name=f"{counting.name}, weighed by the crossing lines")


def heeded(clues: Sequence[Clue], ignored: str) -> Sequence[Clue]:
    """The clues that are left if one of the `SHARES` is ignored, and otherwise all."""
    if ignored == A_THIRD:
        return [clue for place, clue in enumerate(clues) if place % 3]
    middle = len(clues) // 2
    return {FIRST_HALF: clues[middle:], LAST_HALF: clues[:middle]}.get(ignored, clues)


def lines_of(height: int, width: int, ignored: str = "") -> list[range]:
    """The rows and then the columns, of cells that are numbered along the rows from 0."""
    rows = [range(start, start + width) for start in range(0, height * width, width)]
    columns = [range(start, height * width, width) for start in range(width)]
    return {ROWS: columns, COLUMNS: rows}.get(ignored, rows + columns)


def digit_masks(cells: Sequence[int], highest: int, ignored: str = "") -> list[int]:
    """A blank, which is 0, may take any number from 1 to the highest."""
    return [1 << cell if cell and ignored != GIVENS else (2 << highest) - 2 for cell in cells]


def latin_masks(cells: Sequence[int], groups: Sequence[Sequence[int]], ignored: str = "") -> list[int]:
    """As `digit_masks`, but no blank may repeat a given of its groups. That spares propagation much of its work."""
    masks = digit_masks(cells, isqrt(len(cells)), ignored)
    for group in [] if ignored == GIVENS else groups:
        taken = sum([masks[cell] for cell in group if cells[cell]])
        for cell in group:
            if not cells[cell]:
                masks[cell] &= ~taken
    return masks


def in_rows(values: Sequence[int], width: int) -> str:
    return drawn(values[start : start + width] for start in range(0, len(values), width))
