"""Guess a number."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log2
from typing import Any

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.games.guess_number import strategies
from rlvr_generators.task import Draft, Task
from rlvr_verifiers.rules.games.guess_number import GuessNumberChecker

_WIDE_RANGE = 16
"""Narrower ranges hold too few games to fill three splits, unless each place on the number line counts as another."""
_MOST_SPARE_IF_STRICT = 15
_NO_GAMBLES = (
    " Leave nothing to luck: a wrong guess loses at once if either reply to it would leave too many numbers for you "
    "to be sure of winning in the turns left."
)


@dataclass(frozen=True)
class GuessNumber(Task):
    """Find a secret number from "higher" and "lower". Halving the range always wins, with no turn to spare."""

    revision = 2
    grows_by = "length"
    example = "0"
    measure_name = "bits in the secret"
    levels = LevelTable(turns=(2, 5, 7, 9, 11, 14, 17, 21, 25, 30), strict=lambda level: level >= 5)

    turns: int = knob("guesses that halving needs", low=2, high=60)
    max_turns: int | None = knob("turns allowed; unset, just those", low=1, high=10_000, default=None)
    strict: bool = knob("a guess that gives up a sure win loses, if the turns allow one", default=False)

    def strategies(self) -> Sequence[Strategy]:
        return strategies()

    def invariant(self, identity: Any) -> object:
        low, high, secret = identity
        return (high - low, min(secret - low, high - secret)) if high - low >= _WIDE_RANGE else ("range", low, high)

    def disguise(self, identity: Any, rng: Rng) -> object:
        low, high, secret = identity
        shift = rng.below(1_000) if high - low >= _WIDE_RANGE else 0
        return low + shift, high + shift, low + high - secret + shift

    def generate(self, rng: Rng) -> Draft:
        most = 2**self.turns - 1
        # A range that all but fills the turns leaves a strict game no room for uneven or rounded cuts.
        spare = min(most // 16, _MOST_SPARE_IF_STRICT) if self.strict else most // 4
        count = rng.between(most - spare, most)
        low = rng.between(1, 999 + count)
        high, secret = low + count - 1, low + rng.below(count)
        turns = self.max_turns or self.turns
        strict = self.strict and turns >= self.turns
        return Draft(
            question=(
                f"Guess my secret number within {turns} turns. It is a whole number from {low} to {high}, both "
                "included. After each guess I say whether the secret is higher or lower. Make one guess a turn. An "
                f"invalid guess still costs a turn.{_NO_GAMBLES if strict else ''}"
            ),
            identity=(low, high, secret),
            answer=str(secret),
            verifier=GuessNumberChecker(low, high, secret, turns, strict),
            measure=log2(count),
            facts=(low, high),
        )
