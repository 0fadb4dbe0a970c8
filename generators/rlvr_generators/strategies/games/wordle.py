"""Wordle players who guess any word that fits the marks, but overlook one kind of mark."""

from collections.abc import Generator, Sequence

from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.omission import omissions

KINDS = {"the G marks": "G", "the Y marks": "Y", "the - marks": "-"}


def fitting(words: Sequence[str], guess: str, marks: str, ignored: str) -> list[str]:
    left = [word for word in words if word != guess]
    present = {letter for letter, mark in zip(guess, marks, strict=True) if mark != "-"}
    for place, (letter, mark) in enumerate(zip(guess, marks, strict=True)):
        if mark == ignored:
            continue
        if mark == "G":
            left = [word for word in left if word[place] == letter]
        elif letter in present:
            left = [word for word in left if letter in word and word[place] != letter]
        else:
            left = [word for word in left if letter not in word]
    return left


def _play(words: Sequence[str], kind: str, rng: Rng) -> Generator[str, str, None]:
    while True:
        observation = yield (guess := rng.choice(words))
        words = fitting(words, guess, observation.splitlines()[1].replace(" ", ""), KINDS[kind])


def strategies() -> list[Strategy]:
    return omissions(_play, *KINDS)
