"""Lists of words for Wordle, and the turns that they need."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

from rlvr_generators.games.five_letter_words import FIVE_LETTERS
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.games.wordle import likely_openings
from rlvr_verifiers.rules.games.wordle import by_marks, telling_guess

MOST_TOLD_APART = 120
"""Few words tell more than this many others apart."""
_FEWEST_TO_HIDE_IN = 30


def told_apart(rng: Rng, count: int) -> list[str] | None:
    """An opening guess, and words that all mark it differently. None if this draw gives no such list.

    The words share other letters than the opening's, so that the commonest letters of the list tell little.
    """
    opening = rng.choice(_by_commonness()[: 200 * MOST_TOLD_APART // count])
    if len(groups := _replies_to(opening)) < count - 1:
        return None
    likeness = _likeness(opening)
    others = [max((likeness[word] + 1.5 * rng.random(), word) for word in group) for group in groups]
    words = sorted([opening, *(word for _, word in sorted(others)[1 - count :])])
    return None if count >= _FEWEST_TO_HIDE_IN and opening in likely_openings(words) else words


def turns_needed(words: Sequence[str]) -> int:
    """In the worst case, by a player who always makes the telling guess."""
    return 1 + max(map(turns_needed, by_marks(telling_guess(words), words)), default=0)


@cache
def _by_commonness() -> list[str]:
    having = Counter(letter for word in FIVE_LETTERS for letter in set(word))
    return sorted(FIVE_LETTERS, key=lambda word: -sum(having[letter] for letter in set(word)))


@cache
def _likeness(opening: str) -> dict[str, int]:
    """How much each word has of the four letters in places that are commonest, the opening's letters aside."""
    usual = [(at, letter) for (at, letter), _ in _letters_in_places().most_common() if letter not in opening][:4]
    return {word: sum([(word[at] == letter) + (letter in word) for at, letter in usual]) for word in FIVE_LETTERS}


@cache
def _letters_in_places() -> Counter[tuple[int, str]]:
    return Counter(pair for word in FIVE_LETTERS for pair in enumerate(word))


@cache
def _replies_to(opening: str) -> list[list[str]]:
    return by_marks(opening, FIVE_LETTERS)
