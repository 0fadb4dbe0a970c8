"""Wordle."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import log2
from typing import Any

from rlvr_generators.games.five_letter_words import FIVE_LETTERS
from rlvr_generators.games.word_lists import told_apart, turns_needed, with_clashes_apart
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.games.wordle import by_letters_found, by_letters_in_place, strategies
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import listed
from rlvr_verifiers.rules.games.wordle import WordleChecker

_FEWEST_TIGHT, _MOST_TIGHT = 12, 36
_NO_GAMBLES = (
    " Leave nothing to luck: a wrong first guess loses at once if two words of the list, each taken as the secret, "
    "would give it the same marks."
)


@dataclass(frozen=True)
class Wordle(Task):
    """Find a secret word of a list from marks on each guess. The turns suffice for every secret."""

    revision = 2
    example = "WORD"
    measure_name = "bits in the secret"
    levels = LevelTable(words=(4, 12, 16, 18, 20, 24, 26, 28, 30, 32), tight=lambda level: level >= 2)

    words: int = knob("words in the list", low=3, high=500)
    max_turns: int | None = knob("turns allowed; unset, enough for every secret", low=1, high=10_000, default=None)
    tight: bool = knob("just one first guess is sure to win in 2 turns, and a gamble on another loses", default=False)

    def implied_knobs(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Only some lengths of list can be tight."""
        return {"tight": False} if "words" in given else {}

    def validate(self) -> None:
        if self.tight and not _FEWEST_TIGHT <= self.words <= _MOST_TIGHT:
            raise ValueError(f"tight needs from {_FEWEST_TIGHT} to {_MOST_TIGHT} words")

    def strategies(self) -> Sequence[Strategy]:
        return strategies()

    def invariant(self, identity: Any) -> object:
        return sorted(identity[0])

    def disguise(self, identity: Any, rng: Rng) -> object:
        return rng.shuffled(identity[0]), identity[1]

    def generate(self, rng: Rng) -> Draft:
        words = self._tight_list(rng) if self.tight else sorted(rng.sample(FIVE_LETTERS, self.words))
        secret = _unlikely_guess(words, rng) if self.tight else rng.choice(words)
        turns = self.max_turns or (2 if self.tight else turns_needed(words))
        strict = self.tight and turns == 2
        return Draft(
            question=(
                f"Guess my secret word within {turns} turns. It is in this list, and so must each guess be:\n\n"
                f"{listed(words)}\n\nI mark each letter of a guess: G if it is in the right place, Y if it is "
                "elsewhere in the secret, and - otherwise. Each letter of the secret is matched at most once: first "
                "for G, then for Y from the left. Make one guess a turn. An invalid guess still costs a turn."
                f"{_NO_GAMBLES if strict else ''}"
            ),
            identity=(sorted(words), secret),
            answer=secret,
            verifier=WordleChecker(sorted(words), secret, turns, strict),
            measure=log2(self.words),
            facts=words,
        )

    def _tight_list(self, rng: Rng) -> list[str]:
        """In it, no rough count of replies singles out the opening that tells all the words apart."""
        for _ in self.attempts():
            for words, opening in told_apart(rng, self.words):
                ratings = dict(zip(words, by_letters_found(words), strict=True))
                if sum(rating >= ratings[opening] for rating in ratings.values()) > self.words // 6:
                    return with_clashes_apart(words, rng)
        raise AssertionError("attempts() raises when it runs out")


def _unlikely_guess(words: list[str], rng: Rng) -> str:
    """The rarer of two words, so that a player who opens with common letters does not also hit the secret."""
    return min(rng.sample(list(zip(by_letters_in_place(words), words, strict=True)), 2))[1]
