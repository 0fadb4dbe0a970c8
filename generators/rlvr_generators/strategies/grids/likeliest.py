"""An informed guess: a value is likelier in a place where it has few other places to go."""

from collections import defaultdict
from collections.abc import Sequence
from math import fsum

from rlvr_generators.strategies.grids.lines import cached_values_in
from rlvr_generators.strategies.propagation import Network

Shares = dict[int, dict[int, float]]
"""For each undecided variable, the chance of each of its values."""
_ROUNDS = 2


def guessed(network: Network) -> list[int]:
    """Values from making the surest guess whenever propagation stalls, and never undoing it."""
    masks = network.propagated()
    while shares := _shares(network, masks):
        network.assign(masks, *_surest(shares))
    return [mask.bit_length() - 1 for mask in masks]


def is_surprising(network: Network, start: Sequence[int], solution: Sequence[int], odds: int) -> bool:
    """Whether a surest guess is wrong on the way to the solution, and that way has a chance under 1 in `odds`.

    With a wrong guess alone, a near tie would do, which another estimate of the chances may break the other way.
    """
    masks, chance, has_erred = list(start), 1.0, False
    while shares := _shares(network, masks):
        variable, value = _surest(shares)
        chance *= shares[variable][solution[variable]]
        has_erred |= value != solution[variable]
        if has_erred and chance * odds < 1:
            return True
        network.assign(masks, variable, solution[variable])
    return False


def _surest(shares: Shares) -> tuple[int, int]:
    guesses = [(share, variable, value) for variable, options in shares.items() for value, share in options.items()]
    return max(guesses)[1:]


def _shares(network: Network, masks: Sequence[int]) -> Shares:
    """They are scaled in turn to add up to 1 for each variable, and for each value that a group must use."""
    shares = {
        variable: dict.fromkeys(cached_values_in(mask), 1.0) for variable, mask in enumerate(masks) if mask & mask - 1
    }
    groups = []
    for constraint in network.constraints:
        members = [shares[variable] for variable in constraint.variables if variable in shares]
        if members and len(members) == len({value for options in members for value in options}):
            groups.append(members)
    for members in groups * _ROUNDS:
        totals: dict[int, float] = defaultdict(float)
        for options in members:
            _scale_to_one(options)
            for value, share in options.items():
                totals[value] += share
        for options in members:
            for value in options:
                options[value] /= totals[value]
    for options in shares.values():
        _scale_to_one(options)
    return shares


def _scale_to_one(options: dict[int, float]) -> None:
    whole = fsum(options.values())  # Unlike `sum`, it gives the same result in every version of Python.
    for value in options:
        options[value] /= whole
