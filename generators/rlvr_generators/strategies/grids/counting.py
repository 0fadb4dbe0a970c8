"""An informed guess: a value is likelier in a place if more of the fillings of the lines through it put it there."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import reduce
from math import fsum, prod
from operator import or_
from typing import TypeVar

from rlvr_generators.strategies.grids.likeliest import Estimate, Shares, share_out
from rlvr_generators.strategies.grids.lines import cached_values_in
from rlvr_generators.strategies.propagation import Constraint, Network

Facts = TypeVar("Facts")
Weights = dict[int, float]
"""By the mask of each value."""
_MOST_COMBINATIONS = 10_000
"""A line whose values combine in more ways than this is not counted yet. Listing its fillings would be slow."""
_ROUNDS = 4
_NEARLY_NEVER = 1e-9


def shares_by_counts(masks: Sequence[int], counts: Iterable[tuple[int, Mapping[int, int]]]) -> Shares:
    """Each of the `counts` is a variable, and how many fillings of some line give it each mask of one value."""
    ways = {
        variable: dict.fromkeys(cached_values_in(mask), 1) for variable, mask in enumerate(masks) if mask & mask - 1
    }
    for variable, having in counts:
        for value in ways.get(variable, ()):
            ways[variable][value] *= having.get(1 << value, 1)
    return {
        variable: {value: count / sum(options.values()) for value, count in options.items()}
        for variable, options in ways.items()
    }


def by_listing(network: Callable[[Facts], Network]) -> Callable[[Facts], Estimate]:
    """For any puzzle whose lines are exact constraints. Each estimate serves for one run."""
    return lambda facts: Fillings(network(facts)).shares


def by_weighing(network: Callable[[Facts], Network]) -> Callable[[Facts], Estimate]:
    """As `by_listing`, but a filling counts for more if the crossing lines favour its values."""
    return lambda facts: WeighedFillings(network(facts)).shares


class Fillings:
    """The ways to fill each constraint of a network, over one run in which the masks only narrow."""

    def __init__(self, network: Network) -> None:
        self._constraints = [constraint for constraint in network.constraints if constraint.is_exact]
        self._last: dict[int, tuple[list[int], list[list[int]]]] = {}

    def shares(self, masks: Sequence[int]) -> Shares:
        counts: list[tuple[int, Counter[int]]] = []
        for number, constraint in enumerate(self._constraints):
            rows = self._rows(number, [masks[variable] for variable in constraint.variables])
            counts += zip(constraint.variables, map(Counter, zip(*rows, strict=True)), strict=False)
        return shares_by_counts(masks, counts)

    def _rows(self, number: int, masks: list[int]) -> list[list[int]]:
        if number in self._last:
            before, rows = self._last[number]
            for place, mask in enumerate(masks):
                if mask != before[place]:
                    rows = [row for row in rows if row[place] & mask]
        elif prod(map(int.bit_count, masks)) <= _MOST_COMBINATIONS:
            rows = _listed(self._constraints[number], masks)
        else:
            return []
        self._last[number] = masks, rows
        return rows


class WeighedFillings(Fillings):
    """A few rounds of belief propagation. A constraint that is not exact must say that no value is used twice."""

    def __init__(self, network: Network) -> None:
        super().__init__(network)
        has_no_spares = reduce(or_, network.masks).bit_count() == len(network.masks)
        self._is_used_once = has_no_spares and len(self._constraints) < len(network.constraints)

    def shares(self, masks: Sequence[int]) -> Shares:
        beliefs = {
            variable: {1 << value: 1.0 for value in cached_values_in(mask)}
            for variable, mask in enumerate(masks)
            if mask & mask - 1
        }
        lines = []
        for number, constraint in enumerate(self._constraints):
            if len(rows := self._rows(number, [masks[variable] for variable in constraint.variables])) > 1:
                columns = zip(constraint.variables, zip(*rows, strict=True), strict=True)
                lines.append(
                    [(beliefs[v], dict.fromkeys(beliefs[v], 1.0), bits) for v, bits in columns if v in beliefs]
                )
        for _ in range(_ROUNDS):
            for line in lines:
                _weigh(line)
            if self._is_used_once:
                share_out(list(beliefs.values()))
        return {
            variable: {bit.bit_length() - 1: weight / fsum(belief.values()) for bit, weight in belief.items()}
            for variable, belief in beliefs.items()
        }


def _weigh(line: Sequence[tuple[Weights, Weights, Sequence[int]]]) -> None:
    """Each variable comes with its belief, the factor that this line last gave it, and its value in each filling."""
    from_others = [{bit: belief[bit] / factor[bit] for bit in belief} for belief, factor, _ in line]
    columns = [map(others.__getitem__, bits) for others, (_, _, bits) in zip(from_others, line, strict=True)]
    weights = list(map(prod, zip(*columns, strict=True)))
    whole = fsum(weights)
    for others, (belief, factor, bits) in zip(from_others, line, strict=True):
        belief.update(dict.fromkeys(belief, _NEARLY_NEVER))
        for bit, weight in zip(bits, weights, strict=True):
            belief[bit] += weight / whole
        factor.update({bit: belief[bit] / others[bit] for bit in belief})


def _listed(constraint: Constraint, masks: list[int]) -> list[list[int]]:
    """Each filling, with a mask of one value for each variable."""
    widest = max(masks, key=int.bit_count)
    if widest.bit_count() == 1:
        return [masks]
    place = masks.index(widest)
    cases = [constraint.narrow([*masks[:place], 1 << value, *masks[place + 1 :]]) for value in cached_values_in(widest)]
    return [row for case in cases if all(case) for row in _listed(constraint, list(case))]
