"""Guessers who do not halve the range."""

from collections.abc import Callable, Generator
from functools import partial

from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.omission import omissions

Range = tuple[int, int]
Moves = Generator[str, str, None]


def _lopsided(percent: int, low: int, high: int) -> int:
    return low + (high - low + 1) * percent // 100


def _rounded_step(digits: int, low: int, high: int, rng: Rng) -> int:
    step = (high - low) // 2
    return low + round(step, min(0, digits - len(str(step))))


def _rounded_middle(low: int, high: int, rng: Rng) -> int:
    return round((low + high) // 2, -1 if high - low > 40 else 0)


def _narrowing(guess_in: Callable[[int, int, Rng], int], bounds: Range, rng: Rng) -> Moves:
    low, high = bounds
    while True:
        guess = guess_in(low, high, rng)
        low, high = (guess + 1, high) if "higher" in (yield str(guess)) else (low, guess - 1)


def _forgetting(bounds: Range, ignored: str, rng: Rng) -> Moves:
    low, high = bounds
    while True:
        guess = rng.between(low, high)
        is_higher = "higher" in (yield str(guess))
        if ignored == "all but the last reply":
            low, high = bounds
        if is_higher and ignored != "the replies that say higher":
            low = guess + 1
        if not is_higher and ignored != "the replies that say lower":
            high = guess - 1


def strategies() -> list[Strategy]:
    rules: dict[str, Callable[[int, int, Rng], int]] = {
        "any number that is still possible": lambda low, high, rng: rng.between(low, high),
        "count up": lambda low, high, _: low,
        "a quarter of the way up": lambda low, high, _: _lopsided(25, low, high),
        "a third of the way up": lambda low, high, _: _lopsided(33, low, high),
        "45% of the way up": lambda low, high, _: _lopsided(45, low, high),
        "anywhere in the middle fifth": lambda low, high, rng: _lopsided(rng.between(40, 60), low, high),
        "two thirds of the way up": lambda low, high, _: _lopsided(67, low, high),
        "half of the range, to two digits": partial(_rounded_step, 2),
        "half of the range, to three digits": partial(_rounded_step, 3),
        "the middle, to the nearest ten": _rounded_middle,
        "one above the middle": lambda low, high, _: min(high, (low + high) // 2 + 1),
    }
    kinds = ("the replies that say higher", "the replies that say lower", "all but the last reply")
    return [
        *(Strategy(name, "greedy", partial(_narrowing, rule)) for name, rule in rules.items()),
        *omissions(_forgetting, *kinds),
    ]
