"""Mastermind."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from math import log2
from operator import and_
from string import ascii_uppercase
from typing import Any

from rlvr_generators.games.codes import MOST_CODES, Clue, Code, all_codes, by_reply, clue_from, sure_guess
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.games.mastermind import Game, strategies
from rlvr_generators.symmetry import refined
from rlvr_generators.task import Draft, Task
from rlvr_verifiers.rules.games.mastermind import MastermindChecker

TIGHT_TURNS = 3
_CLUES_TRIED, _LAST_OPENINGS_TRIED = 30, 40
_LEAST_CUT = 6
"""Without any one of a tight game's openings, about so many times more codes would fit."""
_USUAL_OPENINGS, _FEWEST_CODES_TO_MARK = 3, 25
"""Fewer codes make too few games, up to renaming, to fill three splits."""
_ONLY_FITTING = " A guess is valid only if it could be the code: it must fit the feedback on every earlier guess."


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
        symbols=(3, 4, 9, 6, 8, 7, 8, 9, 10, 8, 13, 14, 15, 16),
        openings=(3, 3, 0, 0, 0, 0, 0, 0, 0, 0, 3, 3, 3, 3),
        candidates=(0, 0, 20, 22, 24, 32, 33, 34, 35, 38, 0, 0, 0, 0),
        strict=lambda level: 2 <= level <= 9,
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
    strict: bool = knob("a guess is valid only if it fits all the feedback so far", default=False)

    def implied_knobs(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """A preset's `candidates` suit only its own size. Another size gets random openings, which decide its split."""
        if given.keys() <= {"max_turns", "strict"}:
            return {}
        codes = given.get("symbols", self.symbols) ** given.get("length", self.length)
        is_marked = codes >= _FEWEST_CODES_TO_MARK and not given.get("candidates")
        return {"openings": _USUAL_OPENINGS if is_marked else 0, "candidates": 0, "strict": False}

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
        rules = MastermindChecker(letters, secret, turns, sorted(openings), self.strict)
        marked = "\n".join(map(rules.feedback, openings))
        return Draft(
            question=(
                f"Guess my secret code within {turns} turns. It is {self.length} letters long, and may repeat "
                f"letters. The possible letters are: {' '.join(letters)}\n\n"
                "After each guess I tell you how many of its letters are exact (the right letter in the right "
                "place), and how many of the others are misplaced (in the code, but elsewhere). Each letter of "
                "the code is matched at most once. Make one guess a turn. An invalid guess still costs a turn."
                + (_ONLY_FITTING if self.strict else "")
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
            clues, possible = self._strong_clues(rng)
            if possible.bit_count() > self._most_before_the_last:
                continue
            fitting = codes.members(possible)
            most = min(3 * self.candidates // 2, len(fitting) // _LEAST_CUT)
            for _ in range(_LAST_OPENINGS_TRIED):
                last = self._any_code(rng)
                for left in by_reply(last, fitting):
                    if self.candidates <= len(left) <= most and sure_guess(left, TIGHT_TURNS):
                        secret = rng.choice(left)
                        return secret, rng.shuffled([*clues, clue_from(last, secret)])
        raise AssertionError("attempts() raises when it runs out")

    @property
    def _most_before_the_last(self) -> int:
        return _LEAST_CUT**2 * self.candidates

    def _strong_clues(self, rng: Rng) -> tuple[list[Clue], int]:
        """Clues about one code, and the codes that fit. A clue that the others make weak is taken back."""
        codes, secret = all_codes(self.symbols, self.length), self._any_code(rng)
        allowed: dict[Clue, int] = {}
        possible, count = codes.every, self._code_count
        for _ in range(_CLUES_TRIED):
            if count <= self._most_before_the_last:
                break
            clue = clue_from(self._any_code(rng), secret)
            fitting = codes.fitting(*clue)
            left = (possible & fitting).bit_count()
            if not _LEAST_CUT * self.candidates <= left <= count // _LEAST_CUT:
                continue
            earlier = list(allowed)
            allowed[clue], possible, count = fitting, possible & fitting, left
            for weak in earlier:
                without = reduce(and_, (fit for each, fit in allowed.items() if each != weak), codes.every)
                if (more := without.bit_count()) < _LEAST_CUT * count:
                    possible, count = without, more
                    del allowed[weak]
        return list(allowed), possible
