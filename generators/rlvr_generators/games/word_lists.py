"""Lists of words for Wordle, and the turns that they need."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

from rlvr_generators.games.five_letter_words import FIVE_LETTERS
from rlvr_generators.rng import Rng
from rlvr_verifiers.rules.games.wordle import by_marks, telling_guess

MOST_TOLD_APART = 120
"""Few words tell more than this many others apart."""


def told_apart(rng: Rng, count: int) -> list[str] | None:
    """An opening guess, and words that all mark it differently. None if the guess that was drawn has too few."""
    commonness = _commonness()
    opening = rng.choice(list(commonness)[: 200 * MOST_TOLD_APART // count])
    if len(groups := _replies_to(opening)) < count - 1:
        return None
    # Words with rarer letters make worse guesses, so that a careless one tells less.
    others = [min([rng.choice(group) for _ in range(6)], key=commonness.__getitem__) for group in groups]
    return sorted([opening, *rng.sample(others, count - 1)])


def turns_needed(words: Sequence[str]) -> int:
    """In the worst case, by a player who always makes the telling guess."""
    return 1 + max(map(turns_needed, by_marks(telling_guess(words), words)), default=0)


@cache
def _commonness() -> dict[str, int]:
    """How many words have each of a word's letters, added up. The highest comes first."""
    having = Counter(letter for word in FIVE_LETTERS for letter in set(word))
    totals = {word: sum(having[letter] for letter in set(word)) for word in FIVE_LETTERS}
    return dict(sorted(totals.items(), key=lambda item: -item[1]))


@cache
def _replies_to(opening: str) -> list[list[str]]:
    return by_marks(opening, FIVE_LETTERS)
