"""Minesweeper players who take only the easy steps, and stop or guess when those run out."""

from collections.abc import Generator
from functools import partial
from statistics import fmean
from typing import NamedTuple

from rlvr_generators.games.sweeping import Insight, Risk, Sweep, safest_guess
from rlvr_generators.planning.pushing import cells_in
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.wording import listed


class Field(NamedTuple):
    view: str
    mines: int


def guessing_wins(size: int, first: int, mines: int, insight: Insight, risk: Risk, rng: Rng) -> bool:
    sweep, guess = Sweep(size), 1 << first
    while not guess & mines:
        sweep.open(guess, mines)
        if sweep.clear(mines, insight):
            return True
        guess = safest_guess(sweep, mines.bit_count(), risk, rng)
    return False


def _play(insight: Insight, guesses: int, risk: Risk, field: Field, rng: Rng) -> Generator[str, str, None]:
    view, sweep = field.view, Sweep(size := len(field.view.splitlines()))
    while True:
        for cell, symbol in enumerate(view.split()[: size**2]):
            if symbol != "?":
                sweep.see(cell, int(symbol))
        if not (cells := sweep.deduce(insight)):
            if not guesses:
                return
            cells, guesses = safest_guess(sweep, field.mines, risk, rng), guesses - 1
        view = yield listed((cell // size + 1, cell % size + 1) for cell in cells_in(cells))


def strategies(size: int) -> list[Strategy]:
    insights: dict[str, Insight] = {
        "one number at a time": "one number",
        "nested numbers too": "nested numbers",
        "any two numbers": "overlapping numbers",
    }
    guessing: dict[str, tuple[int, Risk]] = {
        "no guess": (0, max),
        "guesses by the highest risk around a cell": (size**2, max),
        "guesses by the mean risk around a cell": (size**2, fmean),
        "random guesses beside a number": (size**2, lambda _: 0),
    }
    return [
        Strategy(f"{steps}, and {when_stuck}", "propagation", partial(_play, insight, *guesses))
        for steps, insight in insights.items()
        for when_stuck, guesses in guessing.items()
    ]
