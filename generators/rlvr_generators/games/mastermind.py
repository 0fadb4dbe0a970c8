"""Mastermind."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log2
from string import ascii_uppercase
from typing import Any

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.games.mastermind import Game, strategies
from rlvr_generators.task import Draft, Exemption, Task
from rlvr_verifiers.rules.games.mastermind import MastermindChecker

_TIGHT_TURNS = {(4, 7): 6, (5, 6): 6, (5, 8): 7, (6, 8): 8, (6, 10): 9, (7, 10): 10, (7, 12): 11, (8, 12): 12}
"""By length and symbols. They suffice for a player who uses both counts, and seldom for one who uses either alone."""
_ONE_GAME = "all games of one size look alike until the first guess, so only the letters on offer can decide the split"


@dataclass(frozen=True)
class Mastermind(Task):
    """Break a secret code from the feedback on each guess."""

    revision = 2
    exemptions = (Exemption("variety", range(14), _ONE_GAME),)
    example = "A B ..."
    measure_name = "bits in the secret"
    partial_credit = "the exact letters of the last valid guess, above chance, and from 4 letters above half way"
    levels = LevelTable(
        length=(2, 3, 4, 5, 5, 6, 6, 7, 7, 8, 9, 10, 11, 12),
        symbols=(3, 4, 7, 6, 8, 8, 10, 10, 12, 12, 13, 14, 15, 16),
    )

    length: int = knob("letters in the code", low=2, high=12)
    symbols: int = knob("different letters to choose from", low=2, high=20)
    max_turns: int | None = knob("guesses allowed; unset, it fits the code", low=1, high=10_000, default=None)

    def strategies(self) -> Sequence[Strategy]:
        return strategies(self.symbols, self.length)

    def invariant(self, identity: Any) -> object:
        """The secret is left out, so that every split has secrets of every pattern."""
        return identity[0]

    def disguise(self, identity: Any, rng: Rng) -> object:
        letters, secret = identity
        names = dict(zip(letters, rng.shuffled(letters), strict=True))
        return letters, "".join(rng.shuffled(names[letter] for letter in secret))

    def generate(self, rng: Rng) -> Draft:
        letters = "".join(sorted(rng.sample(ascii_uppercase, self.symbols)))
        secret = "".join(rng.choice(letters) for _ in range(self.length))
        ample = self.length + (self.symbols + 3) // 2
        turns = self.max_turns or _TIGHT_TURNS.get((self.length, self.symbols), ample)
        return Draft(
            question=(
                f"Guess my secret code within {turns} turns. It is {self.length} letters long, and may repeat "
                f"letters. The possible letters are: {' '.join(letters)}\n\n"
                "After each guess I tell you how many of its letters are exact (the right letter in the right "
                "place), and how many of the others are misplaced (in the code, but elsewhere). Each letter of "
                "the code is matched at most once. Make one guess a turn. An invalid guess still costs a turn."
            ),
            identity=(letters, secret),
            answer=" ".join(secret),
            verifier=MastermindChecker(letters, secret, turns),
            measure=self.length * log2(self.symbols),
            facts=Game(letters, self.length),
            credit_floor=0.5 if self.length >= 4 else 0.0,
        )
