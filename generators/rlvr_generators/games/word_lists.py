"""Lists of words for Wordle, and the turns that they need."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from rlvr_generators.games.five_letter_words import FIVE_LETTERS
from rlvr_generators.rng import Rng
from rlvr_verifiers.rules.games.wordle import by_marks, telling_guess

_COMMONNESS = Counter(letter for word in FIVE_LETTERS for letter in dict.fromkeys(word))
_POOL_SIZE, _FEWEST_LETTERS = 180, 10
_WORTH_OF_A_FIRST_CLASH = 3
_OPENINGS_TRIED, _SWAPS_PER_WORD = 6, 5


def _as_bits(word: str) -> int:
    """One bit for each letter in its place, and one for each letter's first, second, third... use.

    Two secrets give a guess the same marks just when they share the same bits with it.
    """
    bits = 0
    for place, letter in enumerate(word):
        bits |= (1 << place | 1 << 5 + word[:place].count(letter)) << 10 * (ord(letter) - ord("a"))
    return bits


_WORD_OF = {_as_bits(word): word for word in FIVE_LETTERS}


class _Replies:
    """Some words as bits, and the replies that each can get as a guess. Two words that give it one reply clash."""

    def __init__(self, words: Iterable[int]) -> None:
        words = list(words)
        self.to = {guess: {guess & word for word in words} for guess in words}

    def perfect(self) -> list[int]:
        """The guesses that tell all the words apart."""
        return [guess for guess, replies in self.to.items() if len(replies) == len(self.to)]

    def add_best(self, words: Iterable[int], spoiled: Sequence[int] = ()) -> None:
        """Add the word that brings the fewest clashes. For the `spoiled` guesses, a clash is welcome."""

        def clashes(word: int) -> int:
            shared = [word & guess for guess in self.to]
            as_secret = sum(map(set.__contains__, self.to.values(), shared))
            welcome = sum([word & guess in self.to[guess] for guess in spoiled])
            return as_secret + len(shared) - len(set(shared)) - _WORTH_OF_A_FIRST_CLASH * welcome

        best = min(words, key=clashes)
        for guess, replies in self.to.items():
            replies.add(guess & best)
        self.to[best] = {best, *(best & word for word in self.to)}


def told_apart(rng: Rng, count: int) -> Iterator[tuple[list[str], str]]:
    """A few related lists, or none, each with the only one of its words that tells all apart.

    Every word is first made nearly that good, and the opening is drawn only then, so that it does not stand out.
    """
    pool, base, choices = _pool(rng), _Replies([]), max(1, 4 * (count - 16))
    while len(base.to) < count:
        base.add_best(rng.sample([word for word in pool if word not in base.to], choices))
    for _ in range(_OPENINGS_TRIED):
        # One word is left out, so that there is always room to spoil the other perfect guesses.
        opening, *others = rng.sample(list(base.to), count - 1)
        replies = _Replies({opening & word: word for word in (opening, *others)}.values())
        while len(replies.to) < count and (
            unlike := [word for word in pool if opening & word not in replies.to[opening]]
        ):
            replies.add_best(rng.shuffled(unlike), spoiled=replies.perfect())
        if len(replies.to) == count and len(replies.perfect()) == 1:
            yield [_WORD_OF[word] for word in replies.to], _WORD_OF[opening]


def with_clashes_apart(words: Sequence[str], rng: Rng) -> list[str]:
    """An order in which many guesses tell the words of each half apart, so that a sample settles nothing."""
    order, middle = rng.shuffled(map(_as_bits, words)), len(words) // 2

    def perfect_in(half: list[int]) -> int:
        return sum([len({guess & word for word in half}) == len(half) for guess in order])

    most = 0
    for _ in range(_SWAPS_PER_WORD * len(words)):
        other, early, late = order.copy(), rng.below(middle), rng.between(middle, len(words) - 1)
        other[early], other[late] = other[late], other[early]
        if (perfect := perfect_in(other[:middle]) * perfect_in(other[middle:])) >= most:
            order, most = other, perfect
    return [_WORD_OF[word] for word in order]


def _pool(rng: Rng) -> list[int]:
    """The words of a few letters. Among them most letters are common, so most guesses tell much."""
    letters = sorted(_COMMONNESS, key=lambda letter: -_COMMONNESS[letter] * (0.4 + 0.6 * rng.random()))
    banned = [_as_bits(letter * 5) for letter in letters[_FEWEST_LETTERS:]]
    while True:
        mask = sum(banned)
        if len(pool := [word for word in _WORD_OF if not word & mask]) >= _POOL_SIZE:
            return pool
        del banned[0]


def turns_needed(words: Sequence[str]) -> int:
    """In the worst case, by a player who always makes the telling guess."""
    return 1 + max(map(turns_needed, by_marks(telling_guess(words), words)), default=0)
