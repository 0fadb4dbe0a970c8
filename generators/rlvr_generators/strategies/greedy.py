"""A family of greedy rules. A task that resists one rule often falls to its neighbour, or to its opposite."""

from collections.abc import Callable, Mapping, Sequence
from operator import mul
from typing import Protocol, TypeVar

from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Attempt, Strategy

__all__ = ["Choose", "greedy_rules"]

Facts = TypeVar("Facts")
Option = TypeVar("Option")


class Choose(Protocol):
    """Picks one of the options, each of which comes with its value of every feature."""

    def __call__(self, options: Mapping[Option, Sequence[float]], /) -> Option: ...


def by_weights(weights: Sequence[float], rng: Rng) -> Choose:
    """Takes the option with the highest weighted sum of features, and breaks ties at random."""

    def choose(options: Mapping[Option, Sequence[float]], /) -> Option:
        merits = [sum(map(mul, weights, features)) for features in options.values()]
        best = max(merits)
        return rng.choice([option for option, merit in zip(options, merits, strict=True) if merit == best])

    return choose


def random_weights(count: int, rng: Rng) -> list[int]:
    """They favour high values. They differ enough in size that often one feature leads and the others break ties."""
    return [4 ** rng.below(4) for _ in range(count)]


def greedy_rules(solve: Callable[[Facts, Choose], Attempt], *features: str) -> list[Strategy]:
    """For each feature, the rules that take its highest and its lowest, with a random mix and a random choice.

    Args:
        solve: Takes the facts and a function `choose`, and builds an answer one choice at a time. It passes `choose`
            a mapping from each option to its features, in which a higher value should look more promising.
        *features: Their names, in order. Each completes the words "the highest ...".
    """

    def rule(name: str, weights: Callable[[Rng], Sequence[float]]) -> Strategy:
        return Strategy(name, "greedy", lambda facts, rng: solve(facts, by_weights(weights(rng), rng)))

    def only(feature: str, sign: int) -> Callable[[Rng], Sequence[float]]:
        return lambda _: [sign if other == feature else 0 for other in features]

    rules = [rule("a random choice at each step", lambda _: [0] * len(features))]
    for feature in features:
        rules += [rule(f"the highest {feature}", only(feature, 1)), rule(f"the lowest {feature}", only(feature, -1))]
    if len(features) > 1:
        rules.append(rule("a random mix of the greedy rules", lambda rng: random_weights(len(features), rng)))
    return rules
