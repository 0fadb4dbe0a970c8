"""Mastermind."""

from dataclasses import dataclass
from math import log2
from string import ascii_uppercase

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_verifiers.rules.games.mastermind import MastermindChecker


@dataclass(frozen=True)
class Mastermind(Task):
    """Break a secret code from the feedback on each guess."""

    example = "A B ..."
    measure_name = "bits in the secret"
    partial_credit = "the exact letters of the last valid guess, above chance"
    levels = LevelTable(
        length=(2, 3, 3, 4, 4, 4, 5, 6, 7, 8, 9, 10, 11, 12),
        symbols=(3, 4, 6, 5, 6, 8, 8, 9, 10, 12, 13, 14, 15, 16),
    )

    length: int = knob("letters in the code", low=2, high=12)
    symbols: int = knob("different letters to choose from", low=2, high=20)
    max_turns: int | None = knob("guesses allowed; unset, it fits the code", low=1, high=10_000, default=None)

    def generate(self, rng: Rng) -> Draft:
        # The letters vary, so that no pattern of secret is missing from a split.
        letters = "".join(sorted(rng.sample(ascii_uppercase, self.symbols)))
        secret = "".join(rng.choice(letters) for _ in range(self.length))
        turns = self.max_turns or self.length + (self.symbols + 3) // 2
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
        )
