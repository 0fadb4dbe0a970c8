"""Wordle players who overlook one kind of mark, or who choose a guess by a rough measure of what it tells."""

from collections import Counter
from collections.abc import Callable, Generator, Sequence
from functools import partial

from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.omission import omissions
from rlvr_verifiers.rules.games.wordle import marks

_KINDS = {"the G marks": "G", "the Y marks": "Y", "the - marks": "-"}
Moves = Generator[str, str, None]
Rating = Callable[[Sequence[str]], list[int]]
"""How good each of the words seems as a guess."""


def _fits(word: str, guess: str, seen: str, ignored: str) -> bool:
    present = [letter for letter, mark in zip(guess, seen, strict=True) if mark != "-"]
    for own, letter, mark in zip(word, guess, seen, strict=True):
        if mark != ignored and ((own == letter) != (mark == "G") or (letter in word) != (letter in present)):
            return False
    return word != guess


def _by_letters(words: Sequence[str]) -> list[int]:
    having = Counter(letter for word in words for letter in set(word))
    return [sum(having[letter] for letter in set(word)) for word in words]


def by_letters_in_place(words: Sequence[str]) -> list[int]:
    having = Counter(pair for word in words for pair in enumerate(word))
    return [sum(having[pair] for pair in enumerate(word)) for word in words]


def _by_even_cuts(words: Sequence[str]) -> list[int]:
    having = Counter(letter for word in words for letter in set(word))
    return [sum(having[letter] * (len(words) - having[letter]) for letter in set(word)) for word in words]


def _by_replies(yellow_as: str, part: slice, words: Sequence[str]) -> list[int]:
    return [len({marks(guess, word).replace("Y", yellow_as) for word in words[part]}) for guess in words]


def by_letters_found(words: Sequence[str]) -> list[int]:
    return _by_replies("G", slice(None), words)


def _by_first_half(words: Sequence[str]) -> list[int]:
    return _by_replies("Y", slice(len(words) // 2), words)


def _by_second_half(words: Sequence[str]) -> list[int]:
    return _by_replies("Y", slice(len(words) // 2, None), words)


_RATINGS: dict[str, Rating] = {
    "the commonest letters": _by_letters,
    "the commonest letters in their places": by_letters_in_place,
    "the rarest letters": lambda words: [-rating for rating in _by_letters(words)],
    "letters that half of the words have": _by_even_cuts,
    "the most replies, if Y counts as G": by_letters_found,
    "the most replies, if Y counts as -": partial(_by_replies, "-", slice(None)),
    "the most replies from the first half of the list": _by_first_half,
    "the most replies from the second half of the list": _by_second_half,
}


def _play(rate: Rating, words: Sequence[str], kind: str, rng: Rng) -> Moves:
    while True:
        guess, _ = max(rng.shuffled(zip(words, rate(words), strict=True)), key=lambda rated: rated[1])
        seen = (yield guess).splitlines()[1].replace(" ", "")
        words = [word for word in words if _fits(word, guess, seen, _KINDS.get(kind, ""))]


def _heeding_all(rate: Rating, words: Sequence[str], rng: Rng) -> Moves:
    return _play(rate, words, "", rng)


def strategies() -> list[Strategy]:
    return [
        *omissions(partial(_play, lambda words: [0] * len(words)), *_KINDS),
        *(
            Strategy(f"the fitting word with {name}", "greedy", partial(_heeding_all, rate))
            for name, rate in _RATINGS.items()
        ),
    ]
