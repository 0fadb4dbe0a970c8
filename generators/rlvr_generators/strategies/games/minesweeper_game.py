"""Minesweeper players who take only the easy steps, and stop or guess when those run out."""

from collections.abc import Generator
from functools import partial
from typing import NamedTuple

from rlvr_generators.games.sweeping import Insight, Sweep
from rlvr_generators.planning.pushing import cells_in
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.wording import listed


class Field(NamedTuple):
    view: str
    mines: int


def safest_guess(sweep: Sweep, mines: int, rng: Rng) -> int:
    """A cell's risk is taken to be the highest share of mines around any number beside it."""
    risks: dict[int, float] = {}
    for cells, left in sweep.groups().items():
        for cell in cells_in(cells):
            risks[cell] = max(risks.get(cell, 0), left / cells.bit_count())
    elsewhere = (mines - sweep.flagged.bit_count()) / sweep.unknown.bit_count()
    risks = dict.fromkeys(cells_in(sweep.unknown), elsewhere) | risks
    least = min(risks.values())
    return 1 << rng.choice([cell for cell, risk in risks.items() if risk == least])


def guessing_wins(size: int, first: int, mines: int, insight: Insight, rng: Rng) -> bool:
    sweep, guess = Sweep(size), 1 << first
    while not guess & mines:
        sweep.open(guess, mines)
        if sweep.clear(mines, insight):
            return True
        guess = safest_guess(sweep, mines.bit_count(), rng)
    return False


def _play(insight: Insight, guesses: int, field: Field, rng: Rng) -> Generator[str, str, None]:
    view, sweep = field.view, Sweep(size := len(field.view.splitlines()))
    while True:
        for cell, symbol in enumerate(view.split()[: size**2]):
            if symbol != "?":
                sweep.see(cell, int(symbol))
        if not (cells := sweep.deduce(insight)):
            if not guesses:
                return
            cells, guesses = safest_guess(sweep, field.mines, rng), guesses - 1
        view = yield listed((cell // size + 1, cell % size + 1) for cell in cells_in(cells))


def strategies(size: int) -> list[Strategy]:
    players: dict[str, tuple[Insight, int]] = {
        "one number at a time": ("one number", 0),
        "one number at a time, and two guesses": ("one number", 2),
        "one number at a time, and the safest guess when stuck": ("one number", size**2),
        "nested numbers too": ("nested numbers", 0),
        "nested numbers too, and the safest guess when stuck": ("nested numbers", size**2),
    }
    return [Strategy(name, "propagation", partial(_play, *player)) for name, player in players.items()]
