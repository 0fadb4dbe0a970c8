"""Mastermind plans that find every secret of a small code in time, which merely fitting guesses may not."""

from collections.abc import Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rlvr_envs.worlds.games.codebreaking import Clue

_TURNS = {(4, 7): 6, (5, 6): 6}
"""By length and symbols. A plan for a larger code takes seconds to find."""
Codes = NDArray[np.int8]


class _Plan(NamedTuple):
    guess: list[int]
    after: dict[int, "_Plan"]
    """By ten times the exact letters plus the misplaced ones."""


def planned_code(letters: str, length: int, clues: Sequence[Clue]) -> str | None:
    """None if there is no plan for this size, or if the guesses so far have left it."""
    plan = _plan_for(length, len(letters)) if (length, len(letters)) in _TURNS else None
    for clue in clues:
        on_plan = plan and clue.guess == "".join(letters[symbol] for symbol in plan.guess)
        plan = plan.after.get(10 * clue.exact + clue.misplaced) if plan and on_plan else None
    return "".join(letters[symbol] for symbol in plan.guess) if plan else None


@cache
def _plan_for(length: int, symbols: int) -> _Plan | None:
    every = np.array(list(product(range(symbols), repeat=length)), np.int8)
    return _plan(every, every, _TURNS[length, symbols])


def _plan(every: Codes, codes: Codes, turns: int) -> _Plan | None:
    if len(codes) == 1:
        return _Plan(codes[0].tolist(), {})
    for stride in (53, 47, 37, 23, 11, 3) if turns > 1 else ():
        probes = every[::stride] if len(codes) > 2 else every[:0]
        guesses = np.concatenate([codes[:: 1 + len(codes) // stride], probes])
        replies = _replies(guesses, codes)
        best = int(np.argmin([(np.bincount(row) ** 2).sum() for row in replies]))
        after = {}
        for reply in sorted(set(replies[best].tolist()) - {10 * codes.shape[1]}):
            if not (rest := _plan(every, codes[replies[best] == reply], turns - 1)):
                break
            after[reply] = rest
        else:
            return _Plan(guesses[best].tolist(), after)
    return None


def _replies(guesses: Codes, codes: Codes) -> Codes:
    replies: Codes = 9 * (guesses[:, None] == codes[None]).sum(2, dtype=np.int8)
    for symbol in np.unique(codes):
        in_guess, in_code = ((each == symbol).sum(1, dtype=np.int8) for each in (guesses, codes))
        replies += np.minimum(in_guess[:, None], in_code[None])
    return replies
