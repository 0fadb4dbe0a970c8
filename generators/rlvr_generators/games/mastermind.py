"""Mastermind."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import log2
from string import ascii_uppercase
from typing import Any

from rlvr_generators.games.codes import MOST_CODES, Clue, Code, all_codes, clue_from, sure_guess
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.games.mastermind import Game, strategies
from rlvr_generators.symmetry import refined
from rlvr_generators.task import Draft, Task
from rlvr_verifiers.rules.games.mastermind import MastermindChecker

TIGHT_TURNS = 3
_LAST_OPENINGS_TRIED = 40


@dataclass(frozen=True)
class Mastermind(Task):
    """Break a secret code from the feedback on each guess. Some opening guesses are already marked."""

    revision = 2
    example = "A B ..."
    measure_name = "bits in the secret"
    partial_credit = (
        "the exact letters of the last valid guess, above chance, and above 0.5 from 4 letters or 0.65 from 6"
    )
    levels = LevelTable(
        length=(3, 3, 4, 5, 5, 6, 6, 6, 6, 7, 9, 10, 11, 12),
        symbols=(3, 4, 7, 6, 8, 7, 8, 9, 10, 8, 13, 14, 15, 16),
        openings=(3, 3, 0, 0, 0, 0, 0, 0, 0, 0, 3, 3, 3, 3),
        candidates=(0, 0, 20, 22, 24, 32, 33, 34, 35, 38, 0, 0, 0, 0),
    )

    length: int = knob("letters in the code", low=2, high=12)
    symbols: int = knob("different letters to choose from", low=2, high=20)
    max_turns: int | None = knob("guesses allowed; unset, it fits the code", low=1, high=10_000, default=None)
    openings: int = knob("random guesses that are already marked", low=0, high=20, default=0)
    candidates: int = knob(
        f"codes that the marked guesses leave at least, with {TIGHT_TURNS} turns enough for each; 0 is off",
        low=0,
        high=50,
        default=0,
    )

    def implied_knobs(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """A preset's marked guesses suit only its own size."""
        return {"openings": 0, "candidates": 0} if given.keys() - {"max_turns"} else {}

    def validate(self) -> None:
        if self.candidates > 6 * self.length:
            raise ValueError(f"candidates must be at most {6 * self.length}, since {TIGHT_TURNS} turns settle few more")
        if self.candidates and (self.openings or not 10 * self.candidates <= self._code_count <= MOST_CODES):
            raise ValueError(f"candidates needs openings=0, and from {10 * self.candidates} to {MOST_CODES:,} codes")

    def strategies(self) -> Sequence[Strategy]:
        return strategies(self.symbols, self.length, bool(self.openings or self.candidates))

    def invariant(self, identity: Any) -> object:
        """It leaves out the secret. Games with no marked guess all look alike, so there the letters decide."""
        letters, secret, openings = identity
        if not openings:
            return letters
        things = [("letter", 0, 0)] * len(letters) + [("place", 0, 0)] * len(secret)
        facts = []
        for guess in openings:
            facts += [(0, (len(things), letters.index(each), len(letters) + at)) for at, each in enumerate(guess)]
            things.append(("guess", *MastermindChecker(letters, secret, 1).compare(guess)))
        return refined(things, facts)

    def disguise(self, identity: Any, rng: Rng) -> object:
        letters, secret, openings = identity
        names, order = dict(zip(letters, rng.shuffled(letters), strict=True)), rng.shuffled(range(len(secret)))
        secret, *openings = ("".join(names[code[at]] for at in order) for code in (secret, *rng.shuffled(openings)))
        return letters, secret, openings

    def generate(self, rng: Rng) -> Draft:
        letters = "".join(sorted(rng.sample(ascii_uppercase, self.symbols)))
        code, clues = self._tight_game(rng) if self.candidates else self._loose_game(rng)
        secret, *openings = ("".join(letters[each] for each in one) for one in (code, *(c.guess for c in clues)))
        turns = self.max_turns or (TIGHT_TURNS if self.candidates else self.length + (self.symbols + 3) // 2)
        rules = MastermindChecker(letters, secret, turns, sorted(openings))
        marked = "\n".join(map(rules.feedback, openings))
        return Draft(
            question=(
                f"Guess my secret code within {turns} turns. It is {self.length} letters long, and may repeat "
                f"letters. The possible letters are: {' '.join(letters)}\n\n"
                "After each guess I tell you how many of its letters are exact (the right letter in the right "
                "place), and how many of the others are misplaced (in the code, but elsewhere). Each letter of "
                "the code is matched at most once. Make one guess a turn. An invalid guess still costs a turn."
                + (f"\n\nThese guesses are already marked, and cost you no turn:\n{marked}" if openings else "")
            ),
            identity=(letters, secret, rules.openings),
            answer=" ".join(secret),
            verifier=rules,
            measure=self.length * log2(self.symbols),
            facts=Game(letters, self.length, clues),
            credit_floor=0.0 if self.length < 4 else 0.5 if self.length < 6 else 0.65,
        )

    @property
    def _code_count(self) -> int:
        return int(self.symbols**self.length)

    def _any_code(self, rng: Rng) -> Code:
        return tuple([rng.below(self.symbols) for _ in range(self.length)])

    def _loose_game(self, rng: Rng) -> tuple[Code, list[Clue]]:
        codes: dict[Code, None] = {}
        while len(codes) < min(1 + self.openings, self._code_count):
            codes[self._any_code(rng)] = None
        secret, *guesses = codes
        return secret, [clue_from(guess, secret) for guess in guesses]

    def _tight_game(self, rng: Rng) -> tuple[Code, list[Clue]]:
        """Guesses are marked until a few hundred codes fit. The last is then chosen for what it leaves."""
        codes = all_codes(self.symbols, self.length)
        for _ in self.attempts(300):
            secret, clues, possible = self._any_code(rng), [], codes.every
            while possible.bit_count() > 16 * self.candidates:
                clues.append(clue_from(self._any_code(rng), secret))
                possible &= codes.fitting(*clues[-1])
            if possible.bit_count() < 3 * self.candidates:
                continue
            fitting = codes.members(possible)
            for _ in range(_LAST_OPENINGS_TRIED):
                last = clue_from(self._any_code(rng), secret)
                left = [code for code in fitting if clue_from(last.guess, code) == last]
                if self.candidates <= len(left) <= 1.5 * self.candidates and sure_guess(left, TIGHT_TURNS):
                    return secret, rng.shuffled([*clues, last])
        raise AssertionError("attempts() raises when it runs out")
