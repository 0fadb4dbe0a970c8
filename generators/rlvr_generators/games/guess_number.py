"""Guess a number."""

from dataclasses import dataclass
from math import log2

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_verifiers.rules.games.guess_number import GuessNumberChecker


@dataclass(frozen=True)
class GuessNumber(Task):
    """Find a secret number from "higher" and "lower". Halving the range always wins, and little else does."""

    example = "0"
    measure_name = "bits in the secret"
    levels = LevelTable(turns=(2, 4, 7, 9, 11, 14, 17, 21, 25, 30))

    turns: int = knob("guesses that halving needs", low=2, high=60)
    max_turns: int | None = knob("turns allowed; unset, just those", low=1, high=10_000, default=None)

    def generate(self, rng: Rng) -> Draft:
        count = rng.between(3 * 2 ** (self.turns - 2), 2**self.turns - 1)
        low = rng.between(1, 999 + count)
        high, secret = low + count - 1, low + rng.below(count)
        turns = self.max_turns or self.turns
        return Draft(
            question=(
                f"Guess my secret number within {turns} turns. It is a whole number from {low} to {high}, both "
                "included. After each guess I say whether the secret is higher or lower. Make one guess a turn. An "
                "invalid guess still costs a turn."
            ),
            identity=(low, high, secret),
            answer=str(secret),
            verifier=GuessNumberChecker(low, high, secret, turns),
            measure=log2(count),
        )
