"""Mastermind codes: those that fit some clues, and guesses that are sure to find one of them in time."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from rlvr_generators.rng import Rng

MOST_CODES = 2**21
"""Beyond it, keeping track of every code is too slow."""
Code = tuple[int, ...]
"""Its symbols are numbered from 0."""


class Clue(NamedTuple):
    guess: Code
    exact: int
    misplaced: int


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
        having = (self._by_count(column) for column in zip(*self._at, strict=True))
        self._more_than = [[sum(counted[times + 1 :]) for times in range(length)] for counted in having]

    def by_exact(self, guess: Code, most: int | None = None) -> list[int]:
        """The codes that match the guess in 0, 1, 2... places."""
        return self._by_count((self._at[place][symbol] for place, symbol in enumerate(guess)), most)

    def by_shared(self, guess: Code, most: int | None = None) -> list[int]:
        """The codes that have 0, 1, 2... letters in common with the guess."""
        return self._by_count((self._more_than[s][guess[:place].count(s)] for place, s in enumerate(guess)), most)

    def fitting(self, guess: Code, exact: int, misplaced: int) -> int:
        return self.by_exact(guess, exact)[exact] & self.by_shared(guess, exact + misplaced)[exact + misplaced]

    def draw(self, codes: int, rng: Rng) -> Code:
        number, rank = 0, rng.below(codes.bit_count())
        while codes > 1:
            half = codes.bit_length() // 2
            lower = codes & (1 << half) - 1
            if rank < lower.bit_count():
                codes = lower
            else:
                codes, number, rank = codes >> half, number + half, rank - lower.bit_count()
        return self._code(number)

    def members(self, codes: int) -> list[Code]:
        data = codes.to_bytes((codes.bit_length() + 7) // 8, "little")
        places = (byte.start() for byte in re.finditer(b"[^\0]", data))
        return [self._code(8 * at + bit) for at in places for bit in range(8) if data[at] >> bit & 1]

    def _code(self, number: int) -> Code:
        return tuple([number // self.symbols**place % self.symbols for place in range(self.length)])

    def _by_count(self, sets: Iterable[int], most: int | None = None) -> list[int]:
        """The codes that are in 0, 1, 2... of the sets, as far as `most` of them."""
        counted = [self.every]
        for codes in sets:
            inside = [each & codes for each in counted]
            outside = [each ^ part for each, part in zip(counted, inside, strict=True)]
            counted = [same | more for same, more in zip([*outside, 0], [0, *inside], strict=True)]
            if most is not None:
                del counted[most + 1 :]
        return counted


all_codes = lru_cache(16)(Codes)


def clue_from(guess: Code, secret: Code) -> Clue:
    (places, stock), (secret_places, secret_stock) = _as_bits(guess), _as_bits(secret)
    exact = (places & secret_places).bit_count()
    return Clue(guess, exact, (stock & secret_stock).bit_count() - exact)


def by_reply(guess: Code, codes: Iterable[Code]) -> list[list[Code]]:
    """The codes, in groups that the guess does not tell apart."""
    (places, stock), groups = _as_bits(guess), defaultdict(list)
    for code in codes:
        other_places, other_stock = _as_bits(code)
        groups[(places & other_places).bit_count(), (stock & other_stock).bit_count()].append(code)
    return list(groups.values())


def sure_guess(codes: Sequence[Code], turns: int) -> Code | None:
    """One of the codes, after which any of them is found within the turns. None if there is no such one."""
    if len(codes) == 1 or turns <= 1:
        return codes[0] if len(codes) == 1 else None
    for guess in codes:
        groups = sorted(by_reply(guess, codes), key=len, reverse=True)
        if all(sure_guess(group, turns - 1) for group in groups):
            return guess
    return None


@lru_cache(1 << 12)
def _as_bits(code: Code) -> tuple[int, int]:
    """One bit for each symbol in its place, and one for each symbol's first, second, third... use."""
    places = stock = 0
    for place, symbol in enumerate(code):
        places |= 1 << symbol * len(code) + place
        stock |= 1 << symbol * len(code) + code[:place].count(symbol)
    return places, stock
