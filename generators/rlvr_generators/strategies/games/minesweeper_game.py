"""Minesweeper players who take only the easy steps, and stop, guess or add up numbers when those run out."""

from collections import defaultdict
from collections.abc import Callable, Generator, Sequence
from functools import partial, reduce
from operator import or_
from statistics import fmean
from typing import NamedTuple

from rlvr_generators.games.sweeping import Insight, Sweep, followed_up
from rlvr_generators.planning.pushing import bits, cells_in
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.games.mine_risks import RANKINGS, Ranking
from rlvr_generators.strategies.grids.mine_sums import WAYS, Combining, eliminated, forced, in_threes
from rlvr_generators.wording import listed

Risk = Callable[[list[float]], float]
"""It sums up the shares of mines around the numbers beside a cell."""
Guess = Callable[[Sweep, int, Rng], int]
"""From what is known and the total of mines, the cells to open. With none, the player gives up."""


class Field(NamedTuple):
    view: str
    mines: int


def _safest(risk: Risk, count: int, sweep: Sweep, mines: int, rng: Rng) -> int:
    elsewhere = (mines - sweep.flagged.bit_count()) / sweep.unknown.bit_count()
    shares = defaultdict(list)
    for cells, left in sweep.groups().items():
        for cell in cells_in(cells):
            shares[cell].append(left / cells.bit_count())
    risks = {cell: risk(each) for cell, each in shares.items()}
    if risk is max or not risks:  # A cautious player also tries the cells that no number tells of.
        risks = dict.fromkeys(cells_in(sweep.unknown), elsewhere) | risks
    return bits(sorted(rng.shuffled(risks), key=risks.__getitem__)[:count])


def _safe_in_one_arrangement(sweep: Sweep, mines: int, rng: Rng) -> int:
    groups, safe, mined = sweep.groups(), 0, 0
    for cell in rng.shuffled(cells_in(reduce(or_, groups, 0))):
        if not (safe | mined) >> cell & 1:
            safe, mined = followed_up(groups, safe | 1 << cell, mined) or (safe, mined | 1 << cell)
    return safe


def _at_rank(ranking: Ranking, rank: int, sweep: Sweep, mines: int, rng: Rng) -> int:
    risks = ranking(sweep.groups())
    return bits(sorted(rng.shuffled(risks), key=risks.__getitem__)[:rank][-1:])


def _safe_by_sums(ways: Sequence[Combining], sweep: Sweep, mines: int, rng: Rng) -> int:
    while any(found := forced(sweep.groups(), ways)):
        mined, safe = found
        sweep.flag(mined)
        if safe := safe or sweep.deduce("overlapping numbers"):
            return safe
    return 0


def _play(insight: Insight, guess: Guess, field: Field, rng: Rng) -> Generator[str, str, None]:
    view, sweep = field.view, Sweep(size := len(field.view.splitlines()))
    while True:
        for cell, symbol in enumerate(view.split()[: size**2]):
            if symbol != "?":
                sweep.see(cell, int(symbol))
        if not (cells := sweep.deduce(insight) or guess(sweep, field.mines, rng)):
            return
        view = yield listed((cell // size + 1, cell % size + 1) for cell in cells_in(cells))


def strategies() -> list[Strategy]:
    insights: dict[str, Insight] = {
        "one number at a time": "one number",
        "nested numbers too": "nested numbers",
        "any two numbers": "overlapping numbers",
    }
    guesses: dict[str, Guess] = {
        "no guess": lambda *_: 0,
        "guesses by the highest risk around a cell": partial(_safest, max, 1),
        "guesses by the mean risk around a cell": partial(_safest, fmean, 1),
        "random guesses beside a number": partial(_safest, lambda _: 0, 1),
    }
    further_ways: dict[str, Guess] = {
        "guesses by the lowest risk around a cell": partial(_safest, min, 1),
        "guesses at the cell beside the most numbers": partial(_safest, lambda shares: -len(shares), 1),
        "three guesses at once, by the mean risk": partial(_safest, fmean, 3),
        "the safe cells of one guessed arrangement": _safe_in_one_arrangement,
        "three numbers at a time when stuck": partial(_safe_by_sums, [in_threes]),
        "Gaussian elimination when stuck": partial(_safe_by_sums, [eliminated]),
        "three numbers and elimination when stuck": partial(_safe_by_sums, list(WAYS.values())),
        **{
            f"guesses at the {place} cell by {name}": partial(_at_rank, ranking, rank)
            for name, ranking in RANKINGS.items()
            for rank, place in ((1, "safest"), (3, "third-safest"))
        },
    }
    return [
        Strategy(f"{steps}, and {when_stuck}", "propagation", partial(_play, insight, guess))
        for steps, insight in insights.items()
        for when_stuck, guess in (guesses | further_ways if insight == "overlapping numbers" else guesses).items()
    ]
