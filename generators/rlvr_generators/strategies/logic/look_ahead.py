"""Guess with one step of look-ahead: propagate each value of a variable, keep one that does not fail, and go on."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.propagation import Network, values_in

Facts = TypeVar("Facts")
Masks = list[int]


class Guesser:
    """A `busy` one takes the variables that most constraints name, and any other takes those with few values left."""

    def __init__(self, network: Network, rng: Rng, busy: bool = True) -> None:
        self._network, self._rng = network, rng
        self._order = rng.shuffled(range(len(network.masks)))
        named = Counter(variable for constraint in network.constraints for variable in constraint.variables)
        self._weights = [named[variable] if busy else 1 for variable in range(len(network.masks))]

    def values(self, choose: Callable[[list[Masks]], Masks]) -> list[int]:
        masks = self._network.propagated()
        while (variable := self._next_variable(masks)) is not None:
            if outcomes := self._outcomes(masks, variable):
                masks = choose(self._rng.shuffled(outcomes.values()))
            else:
                self._network.assign(masks, variable, self._rng.choice(values_in(masks[variable])))
        return [mask.bit_length() - 1 for mask in masks]

    def may_find(self, solution: Sequence[int], odds: int = 4) -> bool:
        """Whether it finds the only solution by always settling the most, or the least, or at better `odds`."""
        masks, paths, by_most, by_least = self._network.propagated(), 1, True, True
        while paths < odds or by_most or by_least:
            if (variable := self._next_variable(masks)) is None:
                return True
            outcomes = self._outcomes(masks, variable)
            masks = outcomes[solution[variable]]
            if (left := _values_left(masks)) == len(masks):
                return True
            every = list(map(_values_left, outcomes.values()))
            paths, by_most, by_least = (
                paths * len(every),
                by_most and left == min(every),
                by_least and left == max(every),
            )
        return False

    def _next_variable(self, masks: Masks) -> int | None:
        undecided = [variable for variable in self._order if masks[variable].bit_count() > 1]
        return max(undecided, key=lambda each: self._weights[each] / masks[each].bit_count(), default=None)

    def _outcomes(self, masks: Masks, variable: int) -> dict[int, Masks]:
        """For each value that does not fail at once, the masks that follow."""
        copies = {value: masks.copy() for value in values_in(masks[variable])}
        return {value: copy for value, copy in copies.items() if self._network.suppose(copy, variable, 1 << value)}


def _values_left(masks: Masks) -> int:
    return sum(map(int.bit_count, masks))


def look_ahead(network: Callable[[Facts], Network], answer: Callable[[Facts, list[int]], str]) -> list[Strategy]:
    """The arguments are those of `propagation`."""

    def rule(how: str, busy: bool, choose: Callable[[list[Masks]], Masks]) -> Strategy:
        def play(facts: Facts, rng: Rng) -> str:
            return answer(facts, Guesser(network(facts), rng, busy).values(choose))

        return Strategy(f"guess with one step of look-ahead{how}", "greedy", play)

    most, least = partial(min, key=_values_left), partial(max, key=_values_left)
    return [
        rule("", True, most),
        rule(", at any place", False, most),
        rule(", to settle the least", True, least),
        rule(", to avoid failing at once", True, lambda outcomes: outcomes[0]),
    ]
