"""Mastermind players who leave out a part of the feedback, or who follow a routine in place of deduction."""

import re
from collections.abc import Generator, Iterable
from functools import cache
from typing import NamedTuple

from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.omission import omissions

_MOST_CODES = 2**20
"""Beyond it, a player who keeps track of every code is too slow to be audited."""
Moves = Generator[str, str, None]


class Game(NamedTuple):
    letters: str
    length: int


class Codes:
    """Sets of codes, as integers with one bit for each code. A code's number has its symbols as digits."""

    def __init__(self, symbols: int, length: int) -> None:
        self.symbols, self.length, count = symbols, length, symbols**length
        self.every = (1 << count) - 1
        self._at = []
        for place in range(length):
            run = symbols**place
            first = int(("0" * run * (symbols - 1) + "1" * run) * (count // run // symbols), 2)
            self._at.append([first << symbol * run for symbol in range(symbols)])
        self._having = [self._by_count(column) for column in zip(*self._at, strict=True)]

    def by_exact(self, guess: list[int]) -> list[int]:
        """The codes that match the guess in 0, 1, 2... places."""
        return self._by_count(self._at[place][symbol] for place, symbol in enumerate(guess))

    def by_shared(self, guess: list[int]) -> list[int]:
        """The codes that have 0, 1, 2... letters in common with the guess."""
        return self._by_count(sum(self._having[s][guess[:place].count(s) + 1 :]) for place, s in enumerate(guess))

    def draw(self, codes: int, rng: Rng) -> list[int]:
        number, rank = 0, rng.below(codes.bit_count())
        while codes > 1:
            half = codes.bit_length() // 2
            lower = codes & (1 << half) - 1
            if rank < lower.bit_count():
                codes = lower
            else:
                codes, number, rank = codes >> half, number + half, rank - lower.bit_count()
        return [number // self.symbols**place % self.symbols for place in range(self.length)]

    def _by_count(self, sets: Iterable[int]) -> list[int]:
        counted = [self.every]
        for codes in sets:
            inside = [each & codes for each in counted]
            outside = [each ^ part for each, part in zip(counted, inside, strict=True)]
            counted = [same | more for same, more in zip([*outside, 0], [0, *inside], strict=True)]
        return counted


_codes = cache(Codes)


def _ask(game: Game, guess: list[int]) -> Generator[str, str, tuple[int, int]]:
    observation = yield " ".join(game.letters[symbol] for symbol in guess)
    exact, misplaced = re.findall(r"\d+", observation)[:2]
    return int(exact), int(misplaced)


def _fitting_guesses(game: Game, ignored: str, rng: Rng) -> Moves:
    codes = _codes(len(game.letters), game.length)
    possible = untried = codes.every
    while True:
        guess = codes.draw(possible, rng)
        exact, misplaced = yield from _ask(game, guess)
        by_exact, by_shared = codes.by_exact(guess), codes.by_shared(guess)
        untried &= ~by_exact[-1]
        if ignored == "the misplaced counts":
            possible &= by_exact[exact]
        elif ignored == "the exact counts":
            possible &= sum(one & other for one, other in zip(by_exact, by_shared[misplaced:], strict=False))
        elif ignored == "which matches are exact":
            possible &= by_shared[exact + misplaced]
        else:
            possible = by_exact[exact] & by_shared[exact + misplaced]
        possible &= untried


def _one_letter_at_a_time(game: Game, rng: Rng) -> Moves:
    """It keeps as many letters as were matched, in new places, and fills up with the next letter."""
    kept: list[int] = []
    for symbol in rng.shuffled(range(len(game.letters))):
        if len(kept) < game.length:
            matches = yield from _ask(game, rng.shuffled(kept + [symbol] * (game.length - len(kept))))
            kept += [symbol] * (sum(matches) - len(kept))
    yield from _climb(game, kept, rng, swapping=True)


def _climb(game: Game, best: list[int], rng: Rng, swapping: bool) -> Moves:
    most, _ = yield from _ask(game, best)
    while True:
        guess, (one, other) = best.copy(), rng.sample(range(game.length), 2)
        if swapping:
            guess[one], guess[other] = guess[other], guess[one]
        else:
            guess[one] = rng.below(len(game.letters))
        exact, _ = yield from _ask(game, guess)
        if exact >= most:
            best, most = guess, exact


def strategies(symbols: int, length: int) -> list[Strategy]:
    routines = [
        Strategy("count each letter in turn, then swap pairs", "greedy", _one_letter_at_a_time),
        Strategy("change one place at a time", "greedy", lambda game, rng: _climb(game, [0] * length, rng, False)),
    ]
    if symbols**length > _MOST_CODES:
        return routines
    kinds = ("the misplaced counts", "the exact counts", "which matches are exact", "all but the last feedback")
    return routines + omissions(_fitting_guesses, *kinds)
