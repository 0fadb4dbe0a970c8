"""Wordle players who overlook one kind of mark, or who choose by how common letters are."""

from collections import Counter, defaultdict
from collections.abc import Callable, Generator, Sequence
from functools import partial

from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.omission import omissions

KINDS = {"the G marks": "G", "the Y marks": "Y", "the - marks": "-"}
Moves = Generator[str, str, None]


class WordSets:
    """Sets of a list's words, as integers with one bit for each word."""

    def __init__(self, words: Sequence[str]) -> None:
        self.every = (1 << len(words)) - 1
        self._having: dict[str, int] = defaultdict(int)
        self._at: dict[tuple[int, str], int] = defaultdict(int)
        for number, word in enumerate(words):
            for place, letter in enumerate(word):
                self._having[letter] |= 1 << number
                self._at[place, letter] |= 1 << number

    def fitting(self, guess: str, marks: str, ignored: str) -> int:
        left = same = self.every
        present = [letter for letter, mark in zip(guess, marks, strict=True) if mark != "-"]
        for place, letter in enumerate(guess):
            same &= (at := self._at[place, letter])
            if marks[place] == ignored:
                continue
            if marks[place] == "G":
                left &= at
            else:
                left &= self._having[letter] & ~at if letter in present else ~self._having[letter]
        return left & ~same


def fitting(words: Sequence[str], guess: str, marks: str, ignored: str) -> list[str]:
    left = WordSets(words).fitting(guess, marks, ignored)
    return [word for number, word in enumerate(words) if left >> number & 1]


def by_letters(words: Sequence[str]) -> str:
    having = Counter(letter for word in words for letter in set(word))
    return max(words, key=lambda word: sum([having[letter] for letter in set(word)]))


def by_letters_in_place(words: Sequence[str]) -> str:
    having = Counter(pair for word in words for pair in enumerate(word))
    return max(words, key=lambda word: sum([having[pair] for pair in enumerate(word)]))


def likely_openings(words: Sequence[str]) -> list[str]:
    return [by_letters(words), by_letters_in_place(words)]


def _play(pick: Callable[[Sequence[str]], str] | None, words: Sequence[str], kind: str, rng: Rng) -> Moves:
    while True:
        observation = yield (guess := pick(words) if pick else rng.choice(words))
        words = fitting(words, guess, observation.splitlines()[1].replace(" ", ""), KINDS.get(kind, ""))


def _heeding_all(pick: Callable[[Sequence[str]], str], words: Sequence[str], rng: Rng) -> Moves:
    return _play(pick, words, "", rng)


def strategies() -> list[Strategy]:
    picks = {"the commonest letters": by_letters, "the commonest letters in their places": by_letters_in_place}
    return [
        *omissions(partial(_play, None), *KINDS),
        *(
            Strategy(f"the fitting word with {name}", "greedy", partial(_heeding_all, pick))
            for name, pick in picks.items()
        ),
    ]
