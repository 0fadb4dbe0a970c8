"""The world of Mastermind."""

from dataclasses import replace

from rlvr_envs.worlds.games.codebreaking import Clue, fitting_code
from rlvr_envs.worlds.games.game import Game
from rlvr_verifiers.rules.games.mastermind import MastermindChecker
from rlvr_verifiers.verdict import Wrong

_MOST_PLANNED, _TURNS_PLANNED = 100, 3


class MastermindWorld(Game[MastermindChecker]):
    def __init__(self, rules: MastermindChecker) -> None:
        super().__init__(rules)
        self.clues = [Clue(guess, *rules.compare(guess)) for guess in rules.openings]

    def act(self, action: str) -> str:
        guess = self.rules.read_guess(action)
        if self.rules.strict and not self._fits(guess):
            raise Wrong("That guess does not fit all the feedback so far.")
        exact, misplaced = self.rules.compare(guess)
        self.clues.append(Clue(guess, exact, misplaced))
        self.answer = " ".join(guess)
        self.done = exact == len(guess)
        return self.rules.feedback(guess)

    def advice(self) -> str:
        return f"A guess is {len(self.rules.secret)} letters from {' '.join(self.rules.letters)}."

    def oracle(self) -> str:
        return " ".join(self.rules.secret)

    def demonstration(self) -> str:
        known = self.rules.letters, len(self.rules.secret), self.clues
        return " ".join(self._sure_code() or fitting_code(*known) or self.rules.secret)

    def _fits(self, guess: str) -> bool:
        as_secret = replace(self.rules, secret=guess)
        return all(as_secret.compare(clue.guess) == (clue.exact, clue.misplaced) for clue in self.clues)

    def _sure_code(self) -> str | None:
        """Where few codes fit, one that is sure to win in the turns left, which a merely fitting guess may not."""
        # Only a demonstration needs the solver, and scoring must import no generator.
        from rlvr_generators.games.codes import MOST_CODES, all_codes, sure_guess

        letters, length = self.rules.letters, len(self.rules.secret)
        turns_left = self.max_turns + len(self.rules.openings) - len(self.clues)
        if len(letters) ** length > MOST_CODES or turns_left > _TURNS_PLANNED:
            return None
        codes = all_codes(len(letters), length)
        possible = codes.every
        for guess, exact, misplaced in self.clues:
            possible &= codes.fitting(tuple(map(letters.index, guess)), exact, misplaced)
        code = sure_guess(codes.members(possible), turns_left) if possible.bit_count() <= _MOST_PLANNED else None
        return "".join(letters[symbol] for symbol in code) if code else None
