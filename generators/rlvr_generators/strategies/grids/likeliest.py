"""An informed guess: a value is likelier in a place where it has few other places to go."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from math import fsum

from rlvr_generators.strategies.grids.lines import cached_values_in
from rlvr_generators.strategies.propagation import Network

Shares = dict[int, dict[int, float]]
"""For each undecided variable, the chance of each of its values."""
Estimate = Callable[[Sequence[int]], Shares]
"""Works out the chances from the masks."""
_ROUNDS = 2


def guessed(network: Network, estimate: Estimate) -> list[int]:
    """Values from making the surest guess whenever propagation stalls, and never undoing it."""
    masks = network.propagated()
    while shares := estimate(masks):
        network.assign(masks, *_surest(shares))
    return [mask.bit_length() - 1 for mask in masks]


def surprise(network: Network, estimate: Estimate, start: Sequence[int], solution: Sequence[int], enough: int) -> float:
    """The odds against the solution, by the chances of the surest guesses, or 1 if none of them is wrong.

    A wrong guess alone may be a near tie, which another estimate breaks the other way. Counting stops at `enough`.
    """
    masks, odds, has_erred = list(start), 1.0, False
    while shares := estimate(masks):
        variable, value = _surest(shares)
        odds /= shares[variable][solution[variable]]
        has_erred |= value != solution[variable]
        if has_erred and odds >= enough:
            break
        network.suppose(masks, variable, 1 << solution[variable])
    return odds if has_erred else 1.0


def _surest(shares: Shares) -> tuple[int, int]:
    _, variable = max([(max(options.values()), variable) for variable, options in shares.items()])
    return variable, max(shares[variable], key=shares[variable].__getitem__)


def by_other_places(network: Network, masks: Sequence[int]) -> Shares:
    """They are scaled in turn to add up to 1 for each value that a group must use, and for each variable."""
    shares = {
        variable: dict.fromkeys(cached_values_in(mask), 1 / mask.bit_count())
        for variable, mask in enumerate(masks)
        if mask & mask - 1
    }
    groups = []
    for constraint in network.constraints:
        members, values = [], 0
        for variable in constraint.variables:
            if variable in shares:
                members.append(shares[variable])
                values |= masks[variable]
        if len(members) == values.bit_count():
            groups.append(members)
    for _ in range(_ROUNDS if groups else 0):
        for members in groups:
            share_out(members)
        for options in shares.values():
            whole = fsum(options.values())  # Unlike `sum`, it gives the same result in every version of Python.
            for value in options:
                options[value] /= whole
    return shares


def share_out(members: Sequence[dict[int, float]]) -> None:
    """Scale the shares of a group's variables, so that each value is used once in all."""
    totals: dict[int, float] = defaultdict(float)
    for options in members:
        for value, share in options.items():
            totals[value] += share
    for options in members:
        for value in options:
            options[value] /= totals[value]
