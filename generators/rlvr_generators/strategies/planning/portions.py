"""Ways to skim a list of facts."""

from collections.abc import Sequence
from typing import TypeVar

from rlvr_generators.rng import Rng

Fact = TypeVar("Fact")


def portions(noun: str) -> list[str]:
    """The kinds of omission that `without` knows, for facts that go by a plural noun."""
    return [f"{part} of the {noun}" for part in ("a third", "the first third", "the last third")]


def without(portion: str, facts: Sequence[Fact], rng: Rng) -> list[Fact]:
    """The facts that are left when one of the `portions` is ignored. Any other kind of omission leaves them all."""
    kept = len(facts) - (len(facts) + 1) // 3
    if portion.startswith("a third"):
        return rng.sample(facts, kept)
    if portion.startswith("the first third"):
        return list(facts[len(facts) - kept :])
    return list(facts[:kept] if portion.startswith("the last third") else facts)
