"""Ways to fill in missing digits with no search, or with one rule ignored."""

import re
from collections.abc import Sequence
from itertools import pairwise, product
from math import prod
from typing import NamedTuple

from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.math.arithmetic import evaluated
from rlvr_generators.strategies.omission import omissions
from rlvr_generators.strategies.propagation import Constraint, Network, mask_of, propagation, values_in
from rlvr_generators.wording import listed

_MOST_TRIED_IN_FULL = 3


class Facts(NamedTuple):
    puzzle: str
    value: int

    def terms(self) -> list[tuple[str, list[str]]]:
        """The sign and the factors of each."""
        return [(sign, term.split(" * ")) for sign, term in re.findall(r"([-+]) ([^-+]*[0-9_])", f"+ {self.puzzle}")]


class _Equation:
    def __init__(self, facts: Facts) -> None:
        self.value, self.places = facts.value, list[int]()
        self.digits: list[range] = []
        self._terms: list[tuple[int, list[tuple[int, list[int]]]]] = []
        for sign, factors in facts.terms():
            self._terms.append((1 if sign == "+" else -1, [self._number(text) for text in factors]))

    def _number(self, text: str) -> tuple[int, list[int]]:
        """What it shows, and which blanks are in it."""
        first = len(self.places)
        for at, character in enumerate(text):
            if character == "_":
                self.places.append(10 ** (len(text) - 1 - at))
                self.digits.append(range(at == 0, 10))
        return int(text.replace("_", "0")), list(range(first, len(self.places)))

    def excess(self, digits: Sequence[int], subtracted: Sequence[int] | None = None) -> int:
        """Of the left side over the right. For a bound, the subtracted terms take other digits."""
        total = -self.value
        for sign, factors in self._terms:
            used = subtracted if subtracted and sign < 0 else digits
            total += sign * prod([shown + sum([used[at] * self.places[at] for at in ats]) for shown, ats in factors])
        return total


def _solve(facts: Facts, ignored: str, rng: Rng) -> str | None:
    equation, template = _Equation(facts), facts.puzzle.replace("_", "{}")
    for digits in rng.shuffled(product(*equation.digits)):
        if ignored == "all but the last digit of the result":
            fits = equation.excess(digits) % 10 == 0
        else:
            tokens = [int(token) if token.isdigit() else token for token in template.format(*digits).split()]
            fits = evaluated(tokens, ignored) == facts.value
        if fits:
            return listed(digits)
    return None


def _highest_first(facts: Facts, rng: Rng) -> str:
    """Each blank takes the digit that comes nearest. Then each pair of neighbours in that order is tried again."""
    equation = _Equation(facts)
    order = sorted(rng.shuffled(range(len(equation.places))), key=lambda blank: -equation.places[blank])
    digits = [5] * len(order)
    for group in [*([blank] for blank in order), *map(list, pairwise(order))]:
        options = []
        for values in product(*(equation.digits[blank] for blank in group)):
            for blank, value in zip(group, values, strict=True):
                digits[blank] = value
            options.append((abs(equation.excess(digits)), digits.copy()))
        digits = min(options)[1]
    return listed(digits)


def _network(facts: Facts) -> Network:
    """A digit is ruled out by the size of the result, or by those of its last digits that no other blank reaches."""
    equation = _Equation(facts)

    def narrow(masks: list[int]) -> list[int]:
        masks, before = masks.copy(), None
        while masks != before and all(masks):
            before = masks.copy()
            for blank in range(len(masks)):
                if all(masks):
                    masks[blank] = _possible(equation, masks, blank)
        return masks

    return Network(list(map(mask_of, equation.digits)), [Constraint(range(len(equation.places)), narrow)])


def _possible(equation: _Equation, masks: list[int], blank: int) -> int:
    lows, highs = [(mask & -mask).bit_length() - 1 for mask in masks], [mask.bit_length() - 1 for mask in masks]
    open_places = [place for at, place in enumerate(equation.places) if at != blank and lows[at] != highs[at]]
    kept = []
    for digit in values_in(masks[blank]):
        lows[blank] = highs[blank] = digit
        least = equation.excess(lows, highs)
        if least <= 0 <= equation.excess(highs, lows) and least % min(open_places, default=1) == 0:
            kept.append(digit)
    return mask_of(kept)


def strategies(blanks: int) -> list[Strategy]:
    kinds = ("the precedence", "the first number", "the last number", "all but the last digit of the result")
    return [
        *(omissions(_solve, *kinds) if blanks <= _MOST_TRIED_IN_FULL else []),
        Strategy("the nearest digit from the highest place down, and one repair", "greedy", _highest_first),
        *propagation(_network, lambda _, digits: listed(digits)),
    ]
