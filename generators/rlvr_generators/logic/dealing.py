"""Draw kinds of facts so that none is missing."""

from collections.abc import Sequence
from typing import TypeVar

from rlvr_generators.rng import Rng

Card = TypeVar("Card")


def dealt(rng: Rng, deck: Sequence[Card], count: int) -> list[Card]:
    """As many whole decks as fit, and some cards of one more, in random order."""
    decks, rest = divmod(count, len(deck))
    return rng.shuffled([*deck] * decks + rng.sample(deck, rest))
