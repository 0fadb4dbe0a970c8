"""Wordle."""

from collections import defaultdict
from dataclasses import dataclass
from math import log2

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.vocabulary import WORDS
from rlvr_generators.wording import listed
from rlvr_verifiers.rules.games.wordle import WordleChecker, marks, telling_guess

_FIVE_LETTERS = [word for word in WORDS if len(word) == 5]


@dataclass(frozen=True)
class Wordle(Task):
    """Find a secret word of a list from marks on each guess. The turns suffice for every secret."""

    example = "WORD"
    measure_name = "bits in the secret"
    levels = LevelTable(words=(4, 12, 40, 55, 75, 100, 135, 180, 240, 320))

    words: int = knob("words in the list", low=3, high=len(_FIVE_LETTERS))
    max_turns: int | None = knob("turns allowed; unset, enough for every secret", low=1, high=10_000, default=None)

    def generate(self, rng: Rng) -> Draft:
        words = sorted(rng.sample(_FIVE_LETTERS, self.words))
        secret, turns = rng.choice(words), self.max_turns or _turns_needed(words)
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
        )


def _turns_needed(words: list[str]) -> int:
    """In the worst case, by a player who always makes the telling guess."""
    if len(words) <= 2:
        return len(words)
    guess, groups = telling_guess(words), defaultdict(list)
    for word in words:
        groups[marks(guess, word)].append(word)
    return 1 + max(map(_turns_needed, groups.values()))
