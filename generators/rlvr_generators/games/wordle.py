"""Wordle."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from math import fsum, log2
from typing import Any

from rlvr_generators.games.five_letter_words import FIVE_LETTERS
from rlvr_generators.games.word_lists import MOST_TOLD_APART, told_apart, turns_needed
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.games.wordle import KINDS, WordSets, likely_openings, strategies
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import listed
from rlvr_verifiers.rules.games.wordle import WordleChecker, marks

_OPENINGS_IN_A_ROUND = 12


@dataclass(frozen=True)
class Wordle(Task):
    """Find a secret word of a list from marks on each guess. The turns suffice for every secret."""

    revision = 2
    example = "WORD"
    measure_name = "bits in the secret"
    levels = LevelTable(
        words=(4, 12, 82, 85, 88, 92, 95, 98, 102, 106),
        secrets=(1, 1, 20, 20, 20, 30, 30, 30, 30, 30),
        tight=lambda level: level >= 2,
    )

    words: int = knob("words in the list", low=3, high=500)
    max_turns: int | None = knob("turns allowed; unset, enough for every secret", low=1, high=10_000, default=None)
    tight: bool = knob(f"a list of up to {MOST_TOLD_APART} words is chosen so that 2 turns suffice", default=False)
    secrets: int = knob(
        "secrets drawn, of which the one that most needs every mark is kept", low=1, high=120, default=1
    )

    def strategies(self) -> Sequence[Strategy]:
        return strategies()

    def invariant(self, identity: Any) -> object:
        return sorted(identity[0])

    def disguise(self, identity: Any, rng: Rng) -> object:
        return rng.shuffled(identity[0]), identity[1]

    def generate(self, rng: Rng) -> Draft:
        words, needed = self._list(rng)
        secrets, turns = rng.sample(words, min(self.secrets, self.words)), self.max_turns or needed
        secret = _least_lucky(words, secrets, rng) if secrets[1:] else secrets[0]
        return Draft(
            question=(
                f"Guess my secret word within {turns} turns. It is in this list, and so must each guess be:\n\n"
                f"{listed(words)}\n\nI mark each letter of a guess: G if it is in the right place, Y if it is "
                "elsewhere "
                "in the secret, and - otherwise. Each letter of the secret is matched at most once: first for G, then "
                "for Y from the left. Make one guess a turn. An invalid guess still costs a turn."
            ),
            identity=(words, secret),
            answer=secret,
            verifier=WordleChecker(words, secret, turns),
            measure=log2(self.words),
            facts=words,
        )

    def _list(self, rng: Rng) -> tuple[list[str], int]:
        """The words, and turns that suffice for every one of them."""
        if self.tight and self.words <= MOST_TOLD_APART:
            return next(filter(None, (told_apart(rng, self.words) for _ in self.attempts(10_000)))), 2
        words = sorted(rng.sample(FIVE_LETTERS, self.words))
        return words, turns_needed(words)


def _least_lucky(words: list[str], secrets: list[str], rng: Rng) -> str:
    """The secret that careless players are least likely to find with their second guess."""
    sets, likely = WordSets(words), likely_openings(words)

    @cache
    def chance(guess: str, seen: str, ignored: str) -> float:
        return 1 / max(1, sets.fitting(guess, seen, ignored).bit_count())

    luck = {secret: 3 * fsum(chance(guess, marks(guess, secret), "") for guess in likely) for secret in secrets}
    while len(secrets) > 1:  # The luckier half drops out in each round.
        for secret, guess in product(secrets, rng.sample(words, min(len(words), _OPENINGS_IN_A_ROUND))):
            luck[secret] += fsum([chance(guess, marks(guess, secret), kind) for kind in KINDS.values()])
        secrets = sorted(secrets, key=luck.__getitem__)[: len(secrets) // 2]
    return secrets[0]
